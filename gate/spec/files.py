"""Forward."""
# ruff: noqa
from gate.spec.readers.files import DATA_SUFFIXES as DATA_SUFFIXES
from gate.spec.readers.files import Files as Files
from gate.spec.readers.files import T as T
from gate.spec.readers.files import our_document as our_document
