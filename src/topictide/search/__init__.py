"""Finding stored documents and topics by their words."""
