"""What of Kubernetes' message podfit must repeat: all but generated names and dumps of Go values."""

from __future__ import annotations

import json
import re

ERROR_TYPES = (
    "Invalid value|Unsupported value|Required value|Duplicate value|Not found|Forbidden|Too long|Too many|"
    "Too short|Internal error"
)
NEXT_FIELD_ERROR = re.compile(rf", (?=[^\s,]+: (?:{ERROR_TYPES})\b)")
FIELD_ERROR = re.compile(rf"(.*?: (?:{ERROR_TYPES}): )(.*)", re.S)


def missing_phrases(verdict: str, recorded: str, predicted: str) -> list[str]:
    """A phrase is a list of pieces, between which anything may stand."""
    return [
        "...".join(pieces)
        for pieces in required_phrases(verdict, recorded)
        if not re.search(".*?".join(map(re.escape, pieces)) + r"(?!\w)", predicted, re.S)
    ]


def required_phrases(verdict: str, recorded: str) -> list[list[str]]:
    if verdict == "pending":
        return [re.split(r"(?<=\.) (?:no new claims to deallocate|preemption: |not found$)", recorded)[:1]]
    text = re.sub(r"(?m)^Warning: .*\n?", "", recorded).strip()
    if "is forbidden: " in text:
        return [[complaint] for complaint in complaints(text)]
    if "is invalid: " in text:
        return [without_dump(error) for error in field_errors(text.split("is invalid: ", 1)[1])]
    named = (
        re.findall(r"cannot unmarshal .* field \S*\.(\w+) of type", text)
        or re.findall(r'unknown field "([^"]+)"', text)
        or re.findall(r'quantities must match the regular expression|namespaces "[^"]*" not found', text)
    )
    return [[phrase] for phrase in named or [text.rsplit(": ", 1)[-1]]]


def complaints(text: str) -> list[str]:
    """Of the first object that was forbidden."""
    body = text.split("is forbidden: ", 1)[1].split("\nError from server")[0]
    if not body.startswith("["):
        return [body]
    # LimitRanger lists its complaints in the order of a Go map, which varies.
    return re.split(r", (?=m(?:ax|in)imum |\S+ max limit )", body[1:-1])


def field_errors(body: str) -> list[str]:
    """kubectl prints several errors as bullets, and the server as a list in brackets."""
    if body.startswith("\n* "):
        return body.split("\n* ")[1:]
    if body.startswith("[") and body.endswith("]") and NEXT_FIELD_ERROR.search(body):
        return NEXT_FIELD_ERROR.split(body[1:-1])
    return [body]


def without_dump(error: str) -> list[str]:
    found = FIELD_ERROR.match(error)
    if not found:
        return [error]
    head, rest = found.groups()
    if rest.startswith(("{", "[{")):
        return [head, rest[json.JSONDecoder().raw_decode(rest)[1] :]]
    if go_struct := re.match(r"[\w.\[\]*&]+\{.*\}(?=: |$)", rest, re.S):
        return [head, rest[go_struct.end() :]]
    return [error]
