"""Forward."""
# ruff: noqa
from gate.spec.readers.document import Builder as Builder
from gate.spec.readers.document import Document as Document
from gate.spec.readers.document import MERGE as MERGE
from gate.spec.readers.document import Piece as Piece
from gate.spec.readers.document import Route as Route
from gate.spec.readers.document import too_deep as too_deep
from gate.spec.readers.document import unquoted as unquoted
