"""What alerts say, in English and in Chinese."""

# An English phrase with a bar has a singular and a plural.
PHRASES = {
    "burst": ("Burst", "突发"),
    "spread": ("Spreading", "扩散"),
    "watch": ("Watch", "追踪"),
    "source": ("Source down", "来源异常"),
    "digest": ("Daily digest", "每日简报"),
    "in_a_day": ("{} documents in 24 hours", "24 小时内 {} 篇"),
    "day_before": ("{} the day before", "前一天 {} 篇"),
    "sources": ("{} sources", "{} 个来源"),
    "topic": ("topic {}", "话题 {}"),
    "matches": ("{} new match|{} new matches", "新增 {} 篇"),
    "more": ("and {} more", "另有 {} 篇"),
    # A source's states.
    "failing": ("it cannot be fetched", "无法访问"),
    "blocked": ("it refuses the crawler", "拒绝抓取"),
    "needs_javascript": ("it now needs JavaScript", "需要 JavaScript"),
    "stalled": ("it has stopped giving articles", "不再有新文章"),
    "empty": ("it gives no articles", "采不到文章"),
    "ok": ("it has since recovered", "现已恢复"),
}


def phrase(language: str, name: str, number: int | None = None) -> str:
    return PHRASES[name][language == "zh"].split("|")[0 if number == 1 else -1].format(number)
