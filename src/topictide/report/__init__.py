"""Hot lists and reports.

`choice` turns options into a scope. `hot_list`, `build`, `breakdown` and `story` fill the `model` for it.
`sections`, `breakdown_sections` and `story_sections` lay a model out as `blocks`, which `html_page`,
`markdown_page` and `word_file` draw. `workbook` and `records` give its data, and `writing` saves files.
"""
