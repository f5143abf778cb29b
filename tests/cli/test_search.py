import json


def search(cli, text):
    return json.loads(cli("search", text, "--format", "json"))


def test_search_ranks_documents_and_topics(stories, cli, jsonl):
    cli("run", "--direct", jsonl([{"text": "ཁ་སང་ལྷ་སར་ཆར་ཆེན་བབས།"}]))
    topics = stories()
    for text, count, name in [
        ("flooding farms", 3, "flood0"),
        ("the HARBOUR", 3, "strike0"),
        ('"night shift"', 1, "strike0"),
        ("禾新城", 3, "plant0"),
        ("攪拌站噪音", 3, "plant0"),
        ("ཆར་ཆེན", 1, None),
    ]:
        found = search(cli, text)
        assert (found["matches"], found["topics"][0]["topic_id"]) == (count, topics[name]), text
    assert search(cli, "搅拌站噪音")["documents"][0]["document_id"] == 8
    assert search(cli, "flood harbour")["matches"] == search(cli, "' ; (")["matches"] == 0
    assert "Orlin" in cli("search", "dam")
