"""The languages. To add one, write a module that follows `base.Language` and list it in `supported.py`."""
