"""Which methods are found, and which calls and overrides link them."""

import pytest

from ctxrepair.index.project import open_project


@pytest.fixture
def graph(repo):
    def read(files):
        repo.commit(files)
        project = open_project(repo.path)
        index = project.index(project.snapshot())
        graph = index.graph
        short = [index.method(number).short for number in range(len(index))]

        def links(first, second):
            return {f"{short[a]} > {short[b]}" for a, b in zip(first, second, strict=True)}

        return short, links(graph.caller, graph.callee), links(graph.override, graph.overridden)

    return read


def test_overloads_are_told_apart_by_count_and_type(graph):
    source = """
        class O {
            int n(int a) { return n(a, 0); }
            int n(int a, int b) { return a + b; }
            int n(String a) { return 0; }
            int n(int a, int b, int... rest) { return n("x"); }
        }
    """
    _, calls, _ = graph({"O.java": source})
    assert calls == {"O#n(int) > O#n(int, int)", "O#n(int, int, int...) > O#n(String)"}


def test_an_anonymous_class_does_not_capture_calls_of_the_outer_namesake(graph):
    source = """
        class App {
            void run() {}
            void later() {
                new Runnable() { public void run() {} };
                new Runnable() { public void run() { go(); } };
            }
            void go() { run(); }
        }
    """
    methods, calls, _ = graph({"App.java": source})
    assert "App.later.Runnable#run()" in methods
    assert calls == {"App#go() > App#run()", "App.later.Runnable-2#run() > App#go()"}


def test_a_receiver_is_resolved_through_its_declared_type_and_the_imports(graph):
    files = {
        "a/Store.java": "package a; public class Store { public void put() {} }",
        "b/Store.java": "package b; public class Store { void put(int... x) {} static void open() {} }",
        "b/Local.java": "package b; class Local { void use(Store store) { store.put(); } }",
        "c/User.java": """
            package c;
            import a.Store;
            import java.util.Map;
            import static b.Store.open;
            class User {
                Store field;
                void viaField() { this.field.put(); }
                void viaLocal() { var store = new Store(); store.put(); }
                void viaReference(Store store) { Runnable r = store::put; }
                void viaStaticImport() { open(); }
                void outside(Map map) { map.put(); }
            }
        """,
    }
    assert graph(files)[1] == {
        "Local#use(Store) > Store#put(int...)",
        "User#viaField() > Store#put()",
        "User#viaLocal() > Store#put()",
        "User#viaReference(Store) > Store#put()",
        "User#viaStaticImport() > Store#open()",
    }


def test_inherited_calls_and_overrides(graph):
    files = {
        "Shape.java": "interface Shape<T> { double area(); void fit(T other); }",
        "Base.java": "abstract class Base implements Shape<Base> { Base(int x) {} void log(int x) {} }",
        "Disc.java": """
            class Disc extends Base {
                Disc() { super(1); }
                public double area() { super.log(1); return 0; }
                public void fit(Base other) {}
                void log(String unrelated) {}
            }
        """,
    }
    _, calls, overrides = graph(files)
    assert calls == {"Disc#Disc() > Base#Base(int)", "Disc#area() > Base#log(int)"}
    assert overrides == {"Disc#area() > Shape#area()", "Disc#fit(Base) > Shape#fit(T)"}


def test_current_java(graph):
    source = '''
        sealed interface S permits P {}
        record P<T>(T v) implements S {
            P { check(v); }
            static void check(Object o) {}
            static String show(S s) {
                return switch (s) {
                    case P p when p.empty() -> """
                        void fake() { check(1); }
                        """;
                    default -> "";
                };
            }
            boolean empty() { return false; }
        }
        enum E { A { int size() { return 1; } }; int size() { return 0; } }
    '''
    methods, calls, _ = graph({"P.java": source})
    assert methods == ["P#P(T)", "P#check(Object)", "P#show(S)", "P#empty()", "E.A#size()", "E#size()"]
    assert calls == {"P#P(T) > P#check(Object)", "P#show(S) > P#empty()"}


def test_python_calls_go_through_self_imports_and_annotations(graph):
    files = {
        "src/shop/__init__.py": "from .cart import Cart\n",
        "src/shop/tax.py": "def rate(): pass\ndef get(): pass\n",
        "src/shop/cart.py": """
            from . import tax
            from .tax import rate as tax_rate

            class Base:
                def total(self): pass

            class Cart(Base):
                def __init__(self): self.total()
                def total(self): return super().total() * tax.rate()
                def other(self): return tax_rate()
        """,
        "main.py": """
            import shop.tax
            from shop import Cart

            class Till:
                def __init__(self, cart: "Cart | None"):
                    self.cart = cart
                def ring(self): return self.cart.other()

            def made(): return Cart().total()
            def dotted(): return shop.tax.rate()
            def unknown(thing): return thing.get()
        """,
    }
    _, calls, overrides = graph(files)
    assert calls == {
        "Cart#__init__ > Cart#total",
        "Cart#total > Base#total",
        "Cart#total > tax.rate",
        "Cart#other > tax.rate",
        "Till#ring > Cart#other",
        "main.made > Cart#__init__",
        "main.made > Cart#total",
        "main.dotted > tax.rate",
    }
    assert overrides == {"Cart#total > Base#total"}


def test_current_python_and_decorators(graph):
    source = """
        import app

        def f(x): return x
        def get(x): return x

        @f
        @app.get("/")
        async def g[T](x: T) -> T:
            def inner(): pass
            match x:
                case [first, *_] if (n := inner()):
                    return f"{await first!r:>{n}}"
    """
    methods, calls, _ = graph({"a.py": source})
    assert methods == ["a.f", "a.get", "a.g", "g.inner"]
    assert calls == {"a.g > a.f", "a.g > g.inner"}


def test_broken_source_still_gives_its_other_methods(graph):
    java = "class A { void good() { fine(); } void bad() { int x = ; foo( } void fine() {} }"
    methods, _, _ = graph({"A.java": java, "b.py": "def bad(:\n    pass\n\ndef fine():\n    pass\n"})
    assert {"A#good()", "b.fine"} <= set(methods)


def test_classes_that_extend_each_other_do_not_hang(graph):
    source = "class A extends B { void a() { b(); } } class B extends A { void b() {} }"
    assert graph({"A.java": source})[1] == {"A#a() > B#b()"}
