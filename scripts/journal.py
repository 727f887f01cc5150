"""Reads the journals of tristone match, for the scripts beside this file."""

import json
from pathlib import Path
from typing import Any


def read_json_lines(path: Path) -> list[dict[str, Any]]:
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
    except (OSError, UnicodeError) as error:
        raise SystemExit(f"cannot read {path}: {error}") from None
    records = []
    for number, line in enumerate(lines, 1):
        try:
            records += [dict(json.loads(line))] if line.strip() else []
        except (ValueError, TypeError):
            raise SystemExit(f"{path}, line {number}: not a JSON object") from None
    return records


def read_journal(path: Path) -> tuple[str, list[dict[str, Any]]]:
    """The words after newgame, and the games that have a result, in the order of their ids."""
    records = read_json_lines(path)
    if not records or records[0].get("format") not in (1, 2):
        raise SystemExit(f"{path} is not a match journal of format 1 or 2")
    finished = (game for game in records[1:] if game["result"] != "none")
    return records[0]["game"], sorted(finished, key=lambda game: game["id"])
