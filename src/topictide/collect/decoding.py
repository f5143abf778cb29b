"""Bytes into text, whatever they are labelled."""

from resiliparse.parse.encoding import bytes_to_str, detect_encoding


def encoding_of(data: bytes) -> str:
    return detect_encoding(data, max_len=len(data))


def decode(data: bytes) -> str:
    return bytes_to_str(data, encoding_of(data), errors="replace", fallback_encodings=())
