def test_a_file_of_omissions_is_scored(repo, tmp_path):
    files = {"a.py": "def load_all(path):\n    return path\n", "README.md": "Call `load_all`.\n" + "\n" * 9}
    repo.commit(files)
    for number in range(7):
        repo.commit({f"{number}.txt": "A note\n"})
    repo.edit("a.py", "load_all", "read_all")
    commit = repo.commit()
    tasks = tmp_path / "tasks.csv"
    tasks.write_text(
        "repo,commit,follow_up,path,line,end_line,place,kind\n"
        f"me/repo,{commit},first,README.md,4,4,docs,stale-name\n"
        f"me/repo,{commit},second,README.md,5,6,docs,other\n"
    )
    run = repo.json("eval", "check", tasks, "--repos", tmp_path)
    expected = {"omissions": 2, "caught": 50, "listed": 50, "ordinary_commits": 1, "false_alarms": 0}
    assert run["normal"] == run["languages"]["python"] == expected
    assert (run["kinds"]["stale-name"]["caught"], run["kinds"]["other"]["caught"]) == (100, 0)
