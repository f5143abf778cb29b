"""A few invented stories, for tests that need topics."""

STORIES = {
    "flood": [
        "Flood waters breach the Orlin river dam and swamp Teller valley farms",
        "Teller valley farms evacuated after Orlin river dam breach and flood",
        "Engineers patch Orlin dam as the flood recedes from Teller valley",
        "Orlin river flood leaves Teller valley farms under mud after dam breach",
    ],
    "strike": [
        "Varn harbour crane drivers strike over night shift wages",
        "Strike by crane drivers halts Varn harbour cargo as wages talks stall",
        "Varn harbour offers crane drivers higher night wages to end strike",
    ],
    "plant": [
        "青禾新城旁的搅拌站噪音扰民，粉尘污染严重",
        "投诉青禾新城搅拌站夜间施工，噪音和粉尘污染扰民",
        "青禾新城业主要求搬迁搅拌站，噪音粉尘影响休息",
    ],
}


def story_rows():
    """Ids are flood0, flood1 and so on; document ids follow this order from 1."""
    return [
        {
            "id": f"{name}{day}",
            "title": text,
            "text": f"{text}.",
            "published": f"2026-03-0{day + 2} 09:00",
            "source": ("herald", "courier")[day % 2],
            "likes": day,
        }
        for name, texts in STORIES.items()
        for day, text in enumerate(texts)
    ]
