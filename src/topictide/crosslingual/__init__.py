"""One story across languages.

Discovery groups documents within a language. A topic's documents in one language are a side. Each side gets
a `profile` in English `glosses`, from the `dictionary`, the `sounds` of names and the user's glossary, and
`matching` decides which sides are one story.
"""
