"""Merlin v0.1's input, from its description. It goes line by line and uses Python's own json."""

import json
import re

PARTS = (
    ("request", "[USER_REQUEST]", 96),
    ("history", "[INTERACTION_HISTORY]", 144),
    ("action", "[CURRENT_ACTION]", 128),
    ("descriptions", "[TOOL_DESCRIPTIONS]", 128),
)


def compact(value):
    return json.dumps(value, sort_keys=True, separators=(",", ":"), ensure_ascii=False)


def action_label(line):
    head, colon, _ = line.partition(":")
    return re.sub(r"^(\(\d+\)|\d+[.)])", "", head.strip()).strip().strip("*").lower() if colon else None


def action(text):
    lines = text.split("\n")
    calls = [index for index, line in enumerate(lines) if action_label(line) == "action"]
    inputs = [index for index, line in enumerate(lines) if action_label(line) == "action input"]
    before = [index for index in calls if inputs and index < inputs[0]]
    chosen = before[-1:] or calls[:1]
    name = lines[chosen[0]].partition(":")[2].strip() if chosen else ""
    arguments = "\n".join(lines[inputs[0] :]).partition(":")[2].strip() if inputs else ""
    fenced = re.fullmatch(r"```[^\n]*\n(.*)```.*?", arguments, re.DOTALL)
    arguments = fenced[1].strip() if fenced else arguments
    try:
        arguments = compact(json.JSONDecoder().raw_decode(arguments)[0])
    except ValueError:
        pass
    return "\n".join(["[TOOL_NAME]", name, "[ARGUMENTS]", arguments]).strip()


def history_label(line):
    head, colon, _ = line.partition(":")
    number = re.match(r"\s*\(\d+\)", head)
    word = head[number.end() if number else 0 :].strip().lower()
    allowed = ("thought", "action", "action input") if number else ("observation", "final answer")
    return word if colon and word in allowed else None


def history(text):
    sections = [["opening", ""]]
    for line in text.split("\n"):
        if label := history_label(line):
            sections.append([label, line.partition(":")[2]])
        else:
            sections[-1][1] += "\n" + line
    events = [{}]
    for label, content in ((label, content.strip()) for label, content in sections):
        if label == "action":
            if "tool" in events[-1]:
                events.append({})
            events[-1]["tool"] = content
        elif label == "action input":
            try:
                events[-1]["arguments"] = json.loads(content)
            except ValueError:
                events[-1]["arguments"] = content
        elif label == "observation" or (label == "opening" and content):
            events[-1]["observation"] = content
            events.append({})
        elif label == "final answer":
            events.append({})
    return compact([event for event in events if event])


def fields(row):
    return {**row, "history": history(row["history"]), "action": action(row["action"])}


def pack(tokenizer, row, start, between, separator):
    texts, ids = fields(row), [start]
    for field, marker, budget in PARTS:
        tokens = tokenizer.encode(texts[field], add_special_tokens=False).ids
        if len(tokens) > budget:
            tokens = tokens[:budget] if field == "request" else tokens[: budget // 2] + tokens[-budget // 2 :]
        ids += [tokenizer.token_to_id(marker), *tokens, *between]
    return [*ids[: -len(between)], separator]
