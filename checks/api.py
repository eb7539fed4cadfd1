"""Prints a crate's public API from rustdoc's JSON, as one line for each promise that a program can rely on."""

import json
import sys
from collections.abc import Iterator
from typing import Any

# Traits that the compiler gives and that stable Rust cannot name.
UNNAMEABLE = {"Freeze", "StructuralPartialEq", "UnsafeUnpin"}

with open(sys.argv[1], encoding="utf-8") as file:
    crate = json.load(file)


def items(ids: list[int | None]) -> list[dict]:
    return [crate["index"][str(it)] for it in ids if str(it) in crate["index"]]


def text(node: Any) -> str:
    """A type, bound or list of them, without the ids and module paths that change from build to build."""
    match node:
        case None | False | "none":
            return ""
        case list():
            return ", ".join(filter(None, map(text, node)))
        case {"path": str(path), "args": arguments}:
            return path.split("::")[-1] + (f"<{text(arguments)}>" if text(arguments) else "")
        case {"borrowed_ref": to}:
            return "&" + "'static " * (to["lifetime"] == "'static") + "mut " * to["is_mutable"] + text(to["type"])
        case {"tuple": parts}:
            return f"({text(parts)})"
        case {"slice": part} | {"array": part}:
            return f"[{text(part)}]"
        case {"impl_trait": bounds}:
            return f"impl {text(bounds)}"
        case dict():
            return text(list(node.values()))
    return str(node)


def is_open(item: dict) -> bool:
    return "non_exhaustive" in str(item["attrs"])


def promises(path: str, item: dict) -> Iterator[str]:
    ((kind, inner),) = item["inner"].items()
    members: list[dict] = []
    match kind:
        case "module":
            for member in items(inner["items"]):
                use = member["inner"].get("use")
                found = items([use["id"]]) if use else [member]
                name = f"{path}::{use['name'] if use else member['name']}"
                yield from promises(name, found[0]) if found else [f"use {name}"]
        case "function":
            bounds = text([it["kind"].get("type", {}).get("bounds") for it in inner["generics"]["params"]])
            inputs = text([it for _, it in inner["sig"]["inputs"]])
            yield f"fn {path}({inputs}) -> {text(inner['sig']['output']) or '()'}" + (f" where {bounds}" if bounds else "")
            if inner["header"]["is_const"]:
                yield f"const fn {path}"
        case "struct":
            shape = inner["kind"]
            fields = [] if shape == "unit" else shape.get("tuple") or shape["plain"]["fields"]
            members = items(fields)
            if not is_open(item) and len(members) == len(fields) and "'has_stripped_fields': True" not in str(shape):
                yield f"exhaustive {path} {{ {text([it['name'] for it in members])} }}"
        case "enum":
            members = items(inner["variants"])
            yield from (f"discriminant {path}::{it['name']} = {number}" for number, it in enumerate(members))
            if not is_open(item):
                yield f"exhaustive {path} {{ {text([it['name'] for it in members])} }}"
        case "variant":
            shape = inner["kind"]
            fields = [] if shape == "plain" else items(shape.get("tuple") or shape["struct"]["fields"])
            yield f"variant {path}({text([[it['name'], it['inner']] for it in fields])})"
        case "trait":
            members = items(inner["items"])
            required = [it["name"] for it in members if not it["inner"].get("function", {}).get("has_body")]
            yield f"trait {path}: {text(inner['bounds'])} {{ {text(required)} }}"
        case _:
            yield f"{kind} {path}: {text(inner.get('type', inner))}"
    for block in (it["inner"]["impl"] for it in items(inner["impls"] if kind in ("struct", "enum") else [])):
        if not block["trait"]:
            members += items(block["items"])
        elif not (block["blanket_impl"] or block["is_negative"] or text(block["trait"]) in UNNAMEABLE):
            yield f"impl {text(block['trait'])} for {text(block['for'])}"
    for member in members:
        yield from promises(f"{path}::{member['name']}", member)


print("\n".join(sorted({line.replace("crate::", "") for line in promises("crate", *items([crate["root"]]))})))
