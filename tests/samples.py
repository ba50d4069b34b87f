"""Small projects that several test files share."""

LEDGER = """
    package bank;

    import java.util.List;

    public class Ledger {
        private List<Entry> debits;
        private List<Entry> credits;
        private String owner;

        public long totalDebits() {
            long sum = 0;
            for (Entry entry : debits) {
                sum += entry.amount() * entry.rate() / 100;
            }
            return sum;
        }

        public long totalCredits() {
            long sum = 0;
            for (Entry entry : credits) {
                sum += entry.amount() * entry.rate() / 100;
            }
            return sum;
        }

        public void rename(String name) {
            owner = name.trim();
        }

        public String title() {
            return "Ledger of " + owner;
        }
    }
"""
ENTRY = """
    package bank;

    public class Entry {
        private final long amount;

        public Entry(long amount) {
            this.amount = amount;
        }

        public long amount() {
            return amount;
        }

        public int rate() {
            return rate(0);
        }

        public int rate(int bonus) {
            return 100 + bonus;
        }
    }
"""
STATEMENT = """
    package bank;

    public class Statement {
        public String print(Ledger ledger) {
            ledger.rename("guest");
            return ledger.title();
        }
    }
"""
BANK = {"src/Ledger.java": LEDGER, "src/Entry.java": ENTRY, "src/Statement.java": STATEMENT}

CALLS = {"a.py": "def f(x):\n    return x + 1\n\ndef g(x):\n    return f(x)\n"}


def edit_one_twin(repo):
    """Changes `totalDebits`, and leaves the same expression in `totalCredits`."""
    repo.edit("src/Ledger.java", "/ 100", "/ 1000")


def names(report, part="results"):
    return [each["name"] for each in report[part]]


def symbols(report, part="results"):
    return [each["symbol"] for each in report[part]]


def reasons_for(report, name):
    return next(each["reasons"] for each in report["results"] if each["name"] == name)


# `repo.edit(path, " // 100", "")` changes the first and leaves the second behind.
TWINS = """
    def debits(entries):
        total = 0
        for entry in entries:
            if entry.cents < 0:
                total += abs(entry.cents) // 100
        return total


    def credits(entries):
        total = 0
        for entry in entries:
            if entry.cents > 0:
                total += abs(entry.cents) // 100
        return total
"""


# Line 3 runs one step too far.
LOOP = """
    def total(items):
        result = 0
        for i in range(len(items) + 1):
            result += items[i]
        return result
"""
