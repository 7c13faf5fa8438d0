"""Loads a bundle with rocrate, and checks its hashes by docs/formats.md alone. Prints what it found as JSON."""

import base64
import hashlib
import json
import re
import sys
import tempfile
import zipfile
from pathlib import Path

from rocrate.rocrate import ROCrate


def sha256(data):
    return hashlib.sha256(data).hexdigest()


def lines(path):
    return path.read_bytes().split(b"\n")[:-1]


def check_crate(root):
    """What the ELN file format asks beyond RO-Crate."""
    crate = ROCrate(root)
    assert {"sdPublisher", "version"} <= set(crate.metadata.properties())
    files = [entity for entity in crate.data_entities if entity.type == "File"]
    for file in files:
        data = (root / file.id).read_bytes()
        assert (file["sha256"], file["contentSize"]) == (sha256(data), str(len(data))), file.id
        assert file["name"] and file["encodingFormat"]
    studies = [entity for entity in crate.data_entities if entity.type == "Dataset"]
    assert all(part.type == "File" for study in studies for part in study["hasPart"])
    assert len(files) + 1 == sum(path.is_file() for path in root.rglob("*"))
    return [{"name": study["name"], "authors": [one["name"] for one in study["author"]]} for study in studies]


def check_study(folder):
    digests = set()
    for payload in map(json.loads, lines(folder / "payloads.jsonl")):
        data = payload["text"].encode() if "text" in payload else base64.b64decode(payload["base64"])
        assert sha256(data) == payload["digest"]
        digests.add(payload["digest"])
    heads = {}
    for line in lines(folder / "records.jsonl"):
        record = json.loads(line)
        assert sha256(line.replace(b'"id":"%s",' % record["id"].encode(), b"")) == record["id"]
        if record["type"] != "run":
            continue
        parts = {key: record["rig"][key] for key in ("analysis", "hashVersion", "kind", "roster", "stimulus")}
        assert sha256(json.dumps(parts, separators=(",", ":")).encode()) == record["rig"]["hash"]
        link = record["id"]
        for chained in lines(folder / "runs" / record["id"][:12] / "chain.jsonl"):
            entry = re.fullmatch(rb'.*?"entry":(.*)\}', chained)[1]
            link = sha256(link.encode() + b"\n" + entry)
            assert link == json.loads(chained)["link"]
            assert json.loads(entry).get("response") in digests | {None}
        heads[record["id"]] = link
    return heads


with tempfile.TemporaryDirectory() as scratch:
    zipfile.ZipFile(sys.argv[1]).extractall(scratch)
    (root,) = Path(scratch).iterdir()
    heads = {}
    for study in json.loads((root / "rigbook.json").read_text())["studies"]:
        heads |= check_study(root / study["folder"])
    print(json.dumps({"root": root.name, "studies": check_crate(root), "heads": heads}))
