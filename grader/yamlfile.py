"""Typed YAML, with errors that name the file, the key and the likely fix."""

import re
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import yaml
from msgspec import inspect

from grader.errors import GraderError, did_you_mean

T = TypeVar("T")
MAX_BYTES = 2_000_000
MAX_DEPTH = 20
_NESTED = inspect.StructType | inspect.DictType | inspect.ListType
_NOTHING = yaml.ScalarNode("tag:yaml.org,2002:null", "", yaml.Mark("", 0, 0, 0, None, 0))


def read_yaml(path: Path, kind: type[T]) -> T:
    """Read `path` as `kind`: a msgspec type, whose fields alone decide what a scalar means.

    So `No` stays a word, `007` an id and `23:59` a time. Keys may be in any letter case.
    """
    try:
        if path.stat().st_size > MAX_BYTES:
            raise GraderError(f"{path}: larger than the limit of {MAX_BYTES // 10**6} MB.")
        content = path.read_bytes()
        _refuse_runaway_structure(path, content)
        node = yaml.compose(content, Loader=yaml.CSafeLoader) or _NOTHING
        plain = _Reader(path).read(node, inspect.type_info(kind), key="")
        return msgspec.convert(plain, kind, strict=False)
    except OSError as error:
        raise GraderError(f"{path}: {error.strerror}.") from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise GraderError(
            f"{path}, line {line}: not valid YAML: {error.problem}. "
            "Indent with spaces, and put quotes around text that holds a colon."
        ) from None
    except yaml.YAMLError:
        raise GraderError(f"{path}: not readable as text. Save it as UTF-8.") from None
    except msgspec.ValidationError as error:
        problem, _, key = str(error).partition(" - at `$")
        where = f', in "{key.strip(".`")}"' if key else ""
        raise GraderError(f"{path}{where}: {problem.rstrip('.')}.") from None


def _refuse_runaway_structure(path: Path, content: bytes) -> None:
    depth = 0
    for event in yaml.parse(content, Loader=yaml.CSafeLoader):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_DEPTH:
            raise GraderError(f"{path}: nested deeper than the limit of {MAX_DEPTH} levels.")


class _Reader:
    """Walks the YAML tree beside the type that it should have."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def error(self, node: yaml.Node, problem: str) -> GraderError:
        return GraderError(f"{self.path}, line {node.start_mark.line + 1}: {problem}")

    def read(self, node: yaml.Node, kind: inspect.Type, key: str) -> Any:
        if isinstance(kind, inspect.Metadata):
            kind = kind.type
        if isinstance(kind, inspect.UnionType):
            if _is_empty(node) and kind.includes_none:
                return None
            kind = self.choose(node, kind)
        if isinstance(kind, inspect.ListType):
            return self.items(node, kind.item_type, key)
        if isinstance(kind, inspect.DictType):
            pairs = self.pairs(node, key)
            return {name: self.read(pairs[name], kind.value_type, name) for name in pairs}
        if isinstance(kind, inspect.StructType):
            return self.struct(node, kind, key)
        if not isinstance(node, yaml.ScalarNode):
            raise self.error(node, f'"{key}" should be one value. Put text in quotes.')
        return self.scalar(node, kind, key)

    def items(self, node: yaml.Node, kind: inspect.Type, key: str) -> list[Any]:
        if isinstance(node, yaml.SequenceNode):
            return [self.read(item, kind, key) for item in node.value]
        if _is_empty(node):
            return []
        if isinstance(node, yaml.ScalarNode) and not isinstance(kind, _NESTED | inspect.UnionType):
            return [word for word in re.split(r"\s*[,;]\s*", node.value) if word]
        raise self.error(node, f'{_subject(key)} should be a list. Start each entry with "- ".')

    def scalar(self, node: yaml.ScalarNode, kind: inspect.Type, key: str) -> Any:
        text: str = node.value
        if isinstance(kind, inspect.BoolType):
            if text.lower() not in yaml.SafeLoader.bool_values:
                raise self.error(node, f'"{key}" should be true or false, not "{text}".')
            return yaml.SafeLoader.bool_values[text.lower()]
        if isinstance(kind, inspect.LiteralType):
            known = [str(value) for value in kind.values]
            if text.lower() not in known:
                raise self.error(node, f'"{key}" cannot be "{text}". {did_you_mean(text, known)}')
            return text.lower()
        if isinstance(kind, inspect.IntType | inspect.FloatType):
            whole = isinstance(kind, inspect.IntType)
            try:
                return int(text) if whole else float(text)
            except ValueError:
                wanted = "a whole number, such as 5" if whole else "a plain number, such as 2.5"
                raise self.error(node, f'"{key}" should be {wanted}, not "{text}".') from None
        return text

    def struct(self, node: yaml.Node, kind: inspect.StructType, key: str) -> dict[str, Any]:
        fields = {field.encode_name: field for field in kind.fields}
        values: dict[str, Any] = {}
        for name, value in self.pairs(node, key, fold=True).items():
            if name == kind.tag_field:
                values[name] = kind.tag
            elif name not in fields:
                raise self.error(value, f'unknown key "{name}". {did_you_mean(name, fields)}')
            elif fields[name].required or not _is_empty(value):
                values[name] = self.read(value, fields[name].type, name)
        for name, field in fields.items():
            if field.required and name not in values:
                raise self.error(node, f'the key "{name}" is missing. Add "{name}: ...".')
        return values

    def pairs(self, node: yaml.Node, key: str, *, fold: bool = False) -> dict[str, yaml.Node]:
        if _is_empty(node):
            return {}
        if not isinstance(node, yaml.MappingNode):
            raise self.error(node, f'{_subject(key)} should hold "key: value" lines.')
        pairs = {}
        for name_node, value in node.value:
            if not isinstance(name_node, yaml.ScalarNode):
                raise self.error(name_node, "a key should be a word. Put it in quotes.")
            name = re.sub(r"[- ]", "_", name_node.value.lower()) if fold else name_node.value
            if name in pairs:
                raise self.error(name_node, f'the key "{name}" is given twice. Keep one.')
            pairs[name] = value
        return pairs

    def choose(self, node: yaml.Node, union: inspect.UnionType) -> inspect.Type:
        structs = [kind for kind in union.types if isinstance(kind, inspect.StructType)]
        if structs and (tag_field := structs[0].tag_field):
            tags = {str(struct.tag): struct for struct in structs}
            given = self.pairs(node, "each entry", fold=True).get(tag_field)
            tag = str(given.value).lower() if given else ""
            if tag not in tags:
                raise self.error(
                    node, f'"{tag_field}" cannot be "{tag}". {did_you_mean(tag, tags)}'
                )
            return tags[tag]
        is_nested = not isinstance(node, yaml.ScalarNode)
        return next((k for k in union.types if isinstance(k, _NESTED) == is_nested), union.types[0])


def _subject(key: str) -> str:
    return f'"{key}"' if key else "the file"


def _is_empty(node: yaml.Node) -> bool:
    return node.tag == _NOTHING.tag
