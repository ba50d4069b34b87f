"""What an import means comes from the manifests, and re-exports are followed."""

import pytest

from ctxrepair.feedback import quiet
from ctxrepair.index.project import open_project

TS_FEE = "export function fee() { return 1 }"
PY_FEE = "def fee():\n    return 1\n"


def ts_payer(specifier, names="{ fee }", call="fee()"):
    return f"import {names} from '{specifier}'\nexport function pay() {{ return {call} }}"


def py_payer(line, call="fee()"):
    return f"{line}\ndef pay():\n    return {call}\n"


# `pay` calls the `fee` of the first file, and any other `fee` is a decoy.
LAYOUTS = {
    "tsconfig paths, inherited and with comments": {
        "libs/tax/fee.ts": TS_FEE,
        "app/tax/fee.ts": TS_FEE,
        "tsconfig.base.json": '\ufeff{ //\r\n"compilerOptions": {"paths": {"@tax/*": ["libs/tax/*"],}}}',
        "app/tsconfig.json": '{"extends": "../tsconfig.base"}',
        "app/pay.ts": ts_payer("@tax/fee"),
    },
    "one alias in two packages": {
        "b/lib/fee.ts": TS_FEE,
        "a/lib/fee.ts": TS_FEE,
        "a/tsconfig.json": '{"compilerOptions": {"paths": {"$/*": ["./lib/*"]}}}',
        "b/tsconfig.json": '{"compilerOptions": {"paths": {"$/*": ["./lib/*"]}}}',
        "b/pay.ts": ts_payer("$/fee"),
    },
    "baseUrl": {
        "web/tax/fee.js": TS_FEE,
        "jsconfig.json": '{"compilerOptions": {"baseUrl": "web"}}',
        "web/pay.js": ts_payer("tax/fee"),
    },
    "a package that points at its build": {
        "tax/src/rates.ts": TS_FEE,
        "tax/package.json": '{"name": "@acme/tax", "exports": {"./fees": {"import": "./dist/rates.js"}}}',
        "app/pay.ts": ts_payer("@acme/tax/fees"),
    },
    "a default export under another name": {
        "rates.ts": "export default function fee() { return 1 }",
        "index.ts": "export { default as charge } from './rates.js'",
        "app/pay.ts": ts_payer("..", "{ charge }", "charge()"),
    },
    "a namespace through a cycle of barrels": {
        "rates.ts": f"{TS_FEE}\nexport * from './all'",
        "all.ts": "export * from './rates'\nexport * as tax from './all'",
        "pay.ts": ts_payer("./all", "{ tax }", "tax.fee()"),
    },
    "a class in a file of its name": {
        "tax/Rates.ts": "export class Rates { fee() { return 1 } }",
        "old/Rates.ts": "export class Rates { fee() { return 1 } }",
        "tax/index.ts": "export * from './Rates'",
        "pay.ts": ts_payer("./tax", "{ Rates }", "new Rates().fee()"),
    },
    "CommonJS": {
        "rates.js": "function fee() { return 1 }\nmodule.exports = { charge: fee }",
        "index.js": "module.exports = require('./rates')",
        "pay.js": "const { charge } = require('.')\nfunction pay() { return charge() }",
    },
    "two services with one package name": {
        "b/app/tax.py": PY_FEE,
        "a/app/tax.py": PY_FEE,
        "a/app/__init__.py": "",
        "b/app/__init__.py": "",
        "b/app/pay.py": py_payer("from app.tax import fee"),
    },
    "a declared source root": {
        "python/tax.py": PY_FEE,
        "pyproject.toml": '[tool.setuptools.packages.find]\nwhere = ["python"]',
        "tools/pay.py": py_payer("import tax", "tax.fee()"),
    },
    "a renamed re-export": {
        "shop/tax/rates.py": PY_FEE,
        "shop/other.py": PY_FEE,
        "shop/tax/__init__.py": "from .rates import fee as charge\n",
        "shop/__init__.py": "from .tax import *\n",
        "pay.py": py_payer("import shop", "shop.charge()"),
    },
    "go.mod": {
        "svc/tax/fee.go": "package tax\nfunc fee() {}",
        "old/tax/fee.go": "package tax\nfunc fee() {}",
        "svc/go.mod": "module example.com/shop/v2\n",
        "old/go.mod": "module example.com/shop\n",
        "svc/pay.go": 'package main\nimport "example.com/shop/v2/tax"\nfunc pay() { tax.fee() }',
    },
    "a crate that is not named after its folder": {
        "crates/tax/src/rates.rs": "pub fn fee() {}",
        "crates/tax/src/old.rs": "pub fn fee() {}",
        "crates/tax/src/lib.rs": "mod rates;\npub use rates::fee as charge;",
        "crates/tax/Cargo.toml": '[package]\nname = "acme-tax"',
        "crates/app/src/main.rs": "fn pay() { acme_tax::charge() }",
    },
}
LIBRARY_NAMESAKES = {
    "python": {
        "shop/logging/handlers.py": PY_FEE,
        "shop/__init__.py": "",
        "pay.py": py_payer("from logging.handlers import fee"),
    },
    "javascript": {"lodash.js": TS_FEE, "pay.js": ts_payer("lodash")},
    "go": {
        "http/fee.go": "package http\nfunc fee() {}",
        "go.mod": "module example.com/shop\n",
        "pay.go": 'package main\nimport "net/http"\nfunc pay() { http.fee() }',
    },
}


def links_of_pay(repo):
    project = open_project(repo.path)
    index = project.index(project.snapshot())
    links = (index.graph.caller == index.named("pay")[0]).nonzero()[0]
    return [(index.path_of(index.graph.callee[link]), bool(index.graph.certain[link])) for link in links]


@pytest.mark.parametrize("files", LAYOUTS.values(), ids=LAYOUTS)
def test_an_import_leads_to_one_place_for_certain(repo, files):
    repo.commit(files)
    assert links_of_pay(repo) == [(next(iter(files)), True)]


@pytest.mark.parametrize("files", LIBRARY_NAMESAKES.values(), ids=LIBRARY_NAMESAKES)
def test_a_library_is_not_taken_for_the_projects_own(repo, files):
    repo.commit(files)
    assert links_of_pay(repo) == []


def test_a_name_alone_is_a_guess(repo):
    repo.commit({"a.js": "class Till { ringTwice() {} }", "b.js": "function pay(till) { till.ringTwice() }"})
    assert links_of_pay(repo) == [("a.js", False)]


def test_an_edited_manifest_changes_the_links_of_unedited_files(repo):
    config = '{"compilerOptions": {"paths": {"tax": ["./old.ts"]}}}'
    repo.commit({"old.ts": TS_FEE, "new.ts": TS_FEE, "pay.ts": ts_payer("tax"), "tsconfig.json": config})
    assert links_of_pay(repo) == [("old.ts", True)]
    repo.edit("tsconfig.json", "old", "new")
    assert links_of_pay(repo) == [("new.ts", True)]


def test_broken_manifests_cost_one_notice(repo):
    manifests = {
        "package.json": '{"name": ',
        "tsconfig.json": '{"extends": "./tsconfig.json", "compilerOptions": 7}',
        "pyproject.toml": "[tool",
        "Cargo.toml": 'lib = 3\nbin = [1]\ndependencies = "none"',
    }
    repo.commit({"fee.ts": TS_FEE, "pay.ts": ts_payer("./fee"), "a.py": "", "src/lib.rs": "", **manifests})
    with quiet() as notices:
        assert links_of_pay(repo) == [("fee.ts", True)]
    assert notices == ["could not parse package.json and 1 more, so the imports that rest on it are guessed"]
