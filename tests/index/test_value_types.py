"""Types cross files: a call's receiver and arguments may be results and fields that others declare."""

import pytest

from ctxrepair.index.project import open_project

SHOP = {
    "Till.java": "class Till { void ring() {} static final Till MAIN = null; }",
    "Bell.java": "class Bell { void ring() {} }",
    "Box.java": "class Box<T> { T open() { return null; } }",
    "Base.java": "class Base { protected Till spare; }",
    "Sale.java": "record Sale(Till till) {}",
    "Kind.java": "enum Kind { CASH; Till till() { return null; } }",
    "Shop.java": """
        class Shop {
            Till front;
            @Getter Till back;
            Shop tidy(String how) { return this; }
            Till till() { return front; }
            Bell till(int number) { return null; }
            java.util.List<Till> all() { return null; }
            Till[] row() { return null; }
            Box<Till> boxed() { return null; }
        }
    """,
}
LONG = '"' + "a very long argument " * 10 + '"'
RINGS_THE_TILL = [
    "shop.till().ring()",
    f"shop.tidy({LONG})\n.tidy({LONG})\n.till()\n.ring()",
    "new Shop().tidy(null).front.ring()",
    "shop.getBack().ring()",
    "sale.till().ring()",
    "Kind.CASH.till().ring()",
    "Till.MAIN.ring()",
    "spare.ring()",
    "var found = shop.till(); var same = found; same.ring()",
    "shop.all().get(0).ring()",
    "shop.row()[0].ring()",
    "shop.boxed().open().ring()",
    "((Shop) thing.unknown()).till().ring()",
]
ELSEWHERE = {
    "python": {
        "till.py": """
            class Till:
             def ring(self): pass
            class Bell:
             def ring(self): pass
            main = Till()
            def make() -> Till: pass
            def every() -> list[Till]: pass
            def guard(): pass
        """,
        "user.py": """
            from till import main, make, every, guard
            import till
            def a(): main.ring()
            def b():
             made = make()
             made.ring()
            def c(): every()[0].ring()
            def d(): till.main.ring()
        """,
    },
    "typescript": {
        "till.ts": """
            export class Till { ring() {} tidy(): this { return this } }
            class Bell { ring() {} }
            export const main = new Till();
            export async function load(): Promise<Till> { return main }
        """,
        "user.ts": """
            import { main, load } from "./till";
            function a() { main.ring() }
            async function b() { const till = await load(); till.ring() }
            async function c() { (await load()).ring() }
            function d() { main.tidy()?.ring() }
        """,
    },
    "rust": {
        "src/till.rs": """
            pub struct Till;
            impl Till { pub fn open() -> Self { Till } pub fn ring(&self) {} }
            pub struct Bell;
            impl Bell { pub fn ring(&self) {} }
            pub fn load() -> Result<Till, Bell> { todo!() }
        """,
        "src/user.rs": """
            use crate::till::{load, Till};
            fn a() { Till::open().ring() }
            fn b() { load()?.ring() }
            fn c() { load().unwrap().ring() }
            fn d() { let till = Till::open(); till.ring() }
        """,
    },
    "go": {
        "till/till.go": """
            package till
            type Till struct{ Next *Till }
            func (t *Till) ring() {}
            type Bell struct{}
            func (b Bell) ring() {}
            func Open() (*Till, error) { return nil, nil }
            var Main *Till
        """,
        "user/user.go": """
            package user
            import "example.com/till"
            func a() { t, _ := till.Open(); t.ring() }
            func b() { till.Main.ring() }
            func c(t *till.Till) { t.Next.ring() }
            func d(all []*till.Till) { all[0].ring() }
        """,
    },
}


@pytest.fixture
def index_of(repo):
    def index_of(files):
        repo.commit(files)
        project = open_project(repo.path)
        return project.index(project.snapshot())

    return index_of


def shorts(index, methods):
    return sorted(index.method(method).short for method in methods)


def callees(index, name):
    (method,) = index.named(name)
    return shorts(index, index.callees(method))


def test_a_receiver_is_followed_through_results_and_fields_in_java(index_of):
    bodies = [*RINGS_THE_TILL, "shop.till(2).ring()", "thing.till().ring()"]
    methods = [
        f"void m{n}(Shop shop, Sale sale, Object thing) {{ {body}; }}" for n, body in enumerate(bodies)
    ]
    index = index_of(SHOP | {"User.java": "class User extends Base {\n" + "\n".join(methods) + "\n}"})
    rung = {
        body: [name for name in callees(index, f"m{n}") if "#ring" in name] for n, body in enumerate(bodies)
    }
    expected = {body: ["Till#ring()"] for body in RINGS_THE_TILL}
    assert rung == expected | {"shop.till(2).ring()": ["Bell#ring()"], "thing.till().ring()": []}


@pytest.mark.parametrize("language", ELSEWHERE)
def test_a_receiver_is_followed_in_other_languages(index_of, language):
    index = index_of(ELSEWHERE[language])
    rung = [[name for name in callees(index, caller) if "#ring" in name] for caller in "abcd"]
    assert rung == [["Till#ring"]] * 4


def test_overloads_are_chosen_by_the_types_of_arguments_from_other_files(index_of):
    taken = ["long", "String", "Base", "Object", "Till[]", "Exception"]
    chosen = {
        "shop.count()": "long",
        "shop.count() + 1": "long",
        "shop.name": "String",
        'shop.count() + "x"': "String",
        "shop": "Base",
        "new Till()": "Object",
        "new Till[2]": "Till[]",
        "new Oops()": "Exception",
    }
    methods = [f"void m{n}(Log log, Shop shop) {{ log.put({given}); }}" for n, given in enumerate(chosen)]
    index = index_of(
        {
            "Log.java": "class Log {" + "".join(f"void put({name} a) {{}}\n" for name in taken) + "}",
            "Shop.java": "class Base {} class Shop extends Base { String name; int count() { return 1; } }",
            "Till.java": "class Till {} class Oops extends Exception {}",
            "User.java": "class User {\n" + "\n".join(methods) + "\n}",
        }
    )
    found = {
        given: [name for name in callees(index, f"m{n}") if "put" in name] for n, given in enumerate(chosen)
    }
    assert found == {given: [f"Log#put({name})"] for given, name in chosen.items()}


def test_a_go_type_implements_an_interface_by_having_all_its_methods(index_of):
    index = index_of(
        {
            "a/a.go": "package a\ntype Door interface {\nOpen(key int)\nShut()\n}\n",
            "b/b.go": "package b\ntype Gate struct{}\nfunc (g *Gate) Open(key int) {}\n"
            "type Jar struct{}\nfunc (j Jar) Open(key int) {}\n",
            "b/c.go": "package b\nfunc (g *Gate) Shut() {}\n",
        }
    )
    assert shorts(index, index.graph.override) == ["Gate#Open", "Gate#Shut"]


def test_a_cpp_method_defined_apart_from_its_header_overrides_and_sees_the_fields(index_of):
    index = index_of(
        {
            "lamp.h": "struct Bulb { void glow() {} };\nstruct Fixture { virtual int draw() = 0; };\n"
            "struct Lamp : Fixture { int draw() override; Bulb *bulb; };\n",
            "lamp.cpp": "int Lamp::draw() { bulb->glow(); return 60; }\n",
        }
    )
    (override,) = index.graph.override
    assert (index.path_of(override), shorts(index, index.callees(override))) == ("lamp.cpp", ["Bulb#glow()"])


def test_a_python_function_passed_by_name_is_used(index_of):
    user = "from guards import member, Guest\ndef route(who=Depends(member)): return isinstance(who, Guest)\n"
    index = index_of(
        {"guards.py": "def member(): pass\nclass Guest:\n def __init__(self): pass\n", "app.py": user}
    )
    assert callees(index, "route") == ["guards.member"]


def test_a_java_package_called_vendor_is_the_projects_own(index_of):
    files = {
        "src/main/java/shop/vendor/A.java": "class A { void own() {} }",
        "vendor/B.java": "class B { void f() {} }",
    }
    index = index_of(files)
    assert shorts(index, range(len(index))) == ["A#own()"]


def test_values_that_lead_back_to_themselves_or_never_end_are_given_up(index_of):
    copies = "".join(f"    v{n + 1} = v{n}\n" for n in range(3000))
    brackets = "(await " * 500 + "x" + ")" * 500
    index = index_of({"a.py": f"def f(v0):\n    x = x.next()\n{copies}    v3000.go(), {brackets}.go()\n"})
    assert (len(index), callees(index, "f")) == (1, [])


TILLS = "export class Till { ring() {} }\nexport class Bell { ring() {} }\n"
INFERRED_IN_TYPESCRIPT = {
    "loop": "function go(all: Till[]) { for (const one of all) one.ring() }",
    "callback": "function go(all: Till[]) { all.filter(Boolean).forEach((one) => one.ring()) }",
    "cast": "function go(thing: unknown) { (thing as Till).ring() }",
    "default": "function go(one?: Till) { const sure = one ?? other(); sure.ring() }",
    "narrowing": "function go(one: Bell) { if (one instanceof Till) { one.ring() } }",
    "bound": "function go<T extends Till>(one: T) { one.ring() }",
    "destructuring": "function go({ one }: { one: Till }) { one.ring() }",
    "result": "function make() { return new Till() }\nfunction go() { make().ring() }",
    "getter": "class Shop { get one(): Till {} }\nfunction go(a: Shop) { a.one.ring() }",
    "context": "type Handler = (one: Till) => void\nconst go: Handler = (one) => { one.ring() }",
    "satisfies": "const go = (async (one: Till) => one.ring()) satisfies Handler",
}


def certain_callees(repo, name):
    project = open_project(repo.path)
    index = project.index(project.snapshot())
    (caller,) = index.named(name)
    links = (index.graph.caller == caller) & index.graph.certain
    return [index.method(callee).short for callee in index.graph.callee[links]]


@pytest.mark.parametrize("code", INFERRED_IN_TYPESCRIPT.values(), ids=INFERRED_IN_TYPESCRIPT)
def test_types_that_typescript_infers(repo, code):
    repo.commit({"till.ts": TILLS, "go.ts": f"import {{ Till, Bell }} from './till'\n{code}"})
    assert [name for name in certain_callees(repo, "go") if "ring" in name] == ["Till#ring"]


def test_a_go_function_with_type_arguments(repo):
    repo.commit({"a.go": "package a\nfunc Conv[T any](x T) {}\nfunc Run(x int) { Conv[int](x) }"})
    assert certain_callees(repo, "Run") == ["a.Conv"]


def test_a_function_named_as_its_factory_is_part_of_it(repo):
    repo.commit({"a.js": "function sign() {}\nconst jwt = () => { return function jwt() { sign() } }"})
    assert certain_callees(repo, "jwt") == ["a.sign"]


def test_a_caller_stays_linked_when_a_parameter_is_added(repo):
    repo.commit({"A.java": "class A { void pay(int a, int b) {} void go() { pay(1); } }"})
    project = open_project(repo.path)
    index = project.index(project.snapshot())
    assert index.callers(index.named("pay")[0]).tolist() == index.named("go")
    assert certain_callees(repo, "go") == []
