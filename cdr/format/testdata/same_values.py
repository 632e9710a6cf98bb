"""Compares each NAME.old.EXT in a folder with NAME.new.EXT, by Python's own parsers."""

import collections
import csv
import io
import json
import pathlib
import sys
import tomllib
from xml.etree import ElementTree

import yaml


def values(path):
    data = path.read_bytes()
    match path.suffix:
        case ".json":
            return json.loads(data, object_pairs_hook=list, parse_float=str, parse_int=str)
        case ".jsonl":
            return [json.loads(line) for line in data.splitlines() if line.strip()]
        case ".yaml" | ".yml":
            return list(yaml.safe_load_all(data))
        case ".toml":
            return tomllib.loads(data.decode("utf-8-sig"))
        case ".csv":
            return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline=None)))
    return ElementTree.canonicalize(data)


counts = collections.Counter()
for old in sorted(pathlib.Path(sys.argv[1]).glob("*.old.*")):
    try:
        want = repr(values(old))
    except (ValueError, SyntaxError, yaml.YAMLError):
        counts["original does not parse"] += 1
        continue
    if repr(values(old.with_name(old.name.replace(".old.", ".new.")))) == want:
        counts["same values"] += 1
    else:
        counts["different"] += 1
        print("different:", old.name, file=sys.stderr)
print(dict(counts))
sys.exit(counts["different"] > 0)
