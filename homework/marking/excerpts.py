"""The part of a code cell that marking runs, where it cannot run the whole cell as it stands."""

import ast
import re

from IPython.core.inputtransformer2 import TransformerManager

IMPORTS = (ast.Import, ast.ImportFrom)
DEFINITIONS = (ast.FunctionDef, ast.ClassDef)
TIMERS = re.compile(r"\A(?:\s*%%(?:time|timeit|capture|prun)\b.*)+|^%time +", re.M)


def without_timers(source: str) -> str:
    """These magics would hide a typed answer from its test, and some discard the variables."""
    return TIMERS.sub("", source)


def statements(source: str) -> list[ast.stmt]:
    try:
        return ast.parse(TransformerManager().transform_cell(source)).body
    except (SyntaxError, ValueError, RecursionError):
        return []


def is_constant(statement: ast.stmt) -> bool:
    if not isinstance(statement, ast.Assign):
        return False
    return not any(isinstance(node, ast.Name | ast.Pow) for node in ast.walk(statement.value))


def definitions(source: str) -> str:
    """What is worth keeping of a cell that did not finish: its imports, functions and constants."""
    kept = (s for s in statements(source) if isinstance(s, IMPORTS + DEFINITIONS) or is_constant(s))
    return "\n".join(map(ast.unparse, kept))


def names_in(statement: ast.stmt, use: type[ast.expr_context]) -> set[str]:
    nodes = ast.walk(statement)
    return {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, use)}


def needed_by(cells: list[str], source: str) -> str:
    """The statements of `source` that make the names which the other cells use."""
    lines = [line for cell in cells for line in statements(without_timers(cell))]
    needed = {name for line in lines for name in names_in(line, ast.Load)}
    kept = []
    for line in reversed(statements(source)):
        if isinstance(line, IMPORTS):
            line.names = [n for n in line.names if (n.asname or n.name).split(".")[0] in needed]
            wanted = bool(line.names)
        elif isinstance(line, DEFINITIONS):
            wanted = line.name in needed
        else:
            wanted = bool(names_in(line, ast.Store) & needed)
        if wanted:
            kept.append(ast.unparse(line))
            needed |= names_in(line, ast.Load)
    return "\n".join(reversed(kept))
