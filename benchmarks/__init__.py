"""The recipes of the shipped models and of every published figure. They are no part of the installed program.

A folder of clones goes in; models and tables come out. Start at README.md, and then at `runner.py`.
"""
