"""Bytes into text, whatever they are labelled."""

from resiliparse.parse.encoding import bytes_to_str, detect_encoding


def decode(data: bytes) -> str:
    encoding = detect_encoding(data, max_len=len(data))
    return bytes_to_str(data, encoding, errors="replace", fallback_encodings=())
