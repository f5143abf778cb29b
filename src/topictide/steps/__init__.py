"""The steps of a run. Each joins one stage of the library to the store."""
