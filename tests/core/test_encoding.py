import pytest

from gate.core.encoding import EncodingError, decode, decode_python, encode_like

CODECS = ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]


@pytest.mark.parametrize("codec", CODECS)
@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_an_edited_file_keeps_its_byte_order_mark_and_line_ends(codec, mark, end):
    data = f"{mark}a = 'é'{end}".encode(codec)
    assert decode(data) == decode_python(data) == "a = 'é'\n"
    assert encode_like(data, f"{decode(data)}b\n") == data + f"b{end}".encode(codec)


@pytest.mark.parametrize("read", [decode, decode_python])
@pytest.mark.parametrize("mark", [b"", b"\xef\xbb\xbf"])
def test_a_byte_of_another_encoding_is_named_with_its_line(read, mark):
    with pytest.raises(EncodingError, match=r"line 3: the byte 0xE9 is not UTF-8.*Save the file as UTF-8"):
        read(mark + b"a\r\nb\r\n\xe9")


@pytest.mark.parametrize("source", [b"# coding: nonsense\n", b"# coding: hex\n", b"# caf\xe9\n"])
def test_source_that_python_cannot_decode_is_refused(source):
    with pytest.raises(EncodingError, match="Save the file as UTF-8"):
        decode_python(source)


@pytest.mark.parametrize("read", [decode, decode_python])
def test_a_nul_byte_is_named_with_its_line(read):
    with pytest.raises(EncodingError, match="line 2: the file holds a NUL byte"):
        read(b"a = 1\n\0")
