"""Reads XML, and HTML that is well formed, as records and tables."""

from collections import defaultdict
from xml.etree.ElementTree import Element, ParseError, fromstring


def read_markup(text: str) -> object:
    """None for any other text. A document type is refused, since its entities can expand without limit."""
    if not text.startswith("<") or "<!DOCTYPE" in text:
        return None
    try:
        root = fromstring(text)
        return _value(root) if len(root) else None
    except (ParseError, ValueError, RecursionError):
        return None


def _value(element: Element) -> object:
    if element.tag == "table" and (rows := element.findall(".//tr")):
        return [["".join(cell.itertext()) for cell in row] for row in rows]
    if not len(element) or "".join([element.text or "", *(child.tail or "" for child in element)]).strip():
        text = "".join(element.itertext()).strip()
        return {**element.attrib, "value": text} if element.attrib else text
    children = defaultdict(list)
    for child in element:
        children[child.tag.rpartition("}")[2]].append(_value(child))
    return element.attrib | {tag: values[0] if len(values) == 1 else values for tag, values in children.items()}
