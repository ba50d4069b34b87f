from ctxrepair.fix.locate.traces import frames_in

PATHS = [
    *(
        "src/main/java/com/acme/Cart.java",
        "src/main/java/com/other/Cart.java",
        "src/test/java/com/acme/CartTest.java",
    ),
    *("src/shop/cart.py", "cart.py", "my tests/test_cart.py", "json/decoder.py"),
]
CART, _, CART_TEST = PATHS[:3]


def test_java_starts_at_the_root_cause_and_tells_packages_apart():
    output = """
[ERROR] adds(com.acme.CartTest)  Time elapsed: 0.01 s  <<< ERROR!
java.lang.IllegalStateException: failed
\tat app//com.acme.Cart.add(Cart.java:30)
\tat java.base/java.lang.Thread.run(Thread.java:833)
\tat com.acme.CartTest.adds(CartTest.java:9)
Caused by: java.lang.NullPointerException
\tat com.acme.Cart$Line.<init>(Cart.java:71)
\tat com.acme.Cart.lambda$add$0(Cart.java:28) ~[classes/:na]
\t... 3 more
java.lang.AssertionError
[ERROR]     at com.acme.CartTest.removes (CartTest.java:20)
\tat com.acme.Cart.add(Cart.java:30)
"""
    assert frames_in(output, PATHS) == [(CART, 71), (CART, 28), (CART, 30), (CART_TEST, 9), (CART_TEST, 20)]


def test_python_starts_at_the_innermost_frame_of_the_root_cause():
    output = """
Traceback (most recent call last):
  File "/home/me/shop/src/shop/cart.py", line 4, in load
  File "C:\\shop\\cart.py", line 8, in parse
  File "/usr/lib/python3.11/json/decoder.py", line 337, in decode
ValueError: bad

During handling of the above exception, another exception occurred:

Traceback (most recent call last):
  File "my tests/test_cart.py", line 3, in <module>
  File "/venv/lib/python3.11/site-packages/cart.py", line 1, in other
"""
    assert frames_in(output, PATHS) == [("cart.py", 8), ("src/shop/cart.py", 4), ("my tests/test_cart.py", 3)]


def test_pytest_failures_come_in_order_with_or_without_colour():
    output = """
______ test_one ______
\x1b[1m\x1b[31mmy tests/test_cart.py\x1b[0m:5: \r
_ _ _ _ _ _ _ _ _ _ _ _
../src/shop/cart.py:12: ZeroDivisionError
______ test_two ______
src/shop/cart.py:20: in total
"""
    assert frames_in(output, PATHS) == [
        ("src/shop/cart.py", 12),
        ("my tests/test_cart.py", 5),
        ("src/shop/cart.py", 20),
    ]
