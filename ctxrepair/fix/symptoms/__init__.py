"""What a failure, or the user's hint, says is wrong. Text goes in, and a few `Symptom`s come out.

Start at `reading.read_symptoms`. The wordings are data: `messages.txt` has those of runtimes, test
frameworks, compilers and linters, and `hints.txt` those of people. `wordings` matches both. `sorts` names
types alike in all languages, and `mismatches` tells how an expected value differs from the actual one.
"""
