import json

from seenit import Memory


def test_one_server_can_hear_see_embed_and_conclude(chat, server, configure):
    def respond(request):
        if request.path.endswith("/transcriptions"):
            assert b"RIFF" in request.body
            return 200, {"text": "", "language": "en", "segments": [{"text": "I keep bees.", "start": 0.3, "end": 2.7}]}
        sent = json.loads(request.body)
        if request.path.endswith("/embeddings"):
            data = [{"index": i, "embedding": [1.0, len(text)]} for i, text in enumerate(sent["input"])]
            return 200, {"data": data[::-1]}
        asked = str(sent["messages"][-1]["content"])
        replies = {
            "data:image/jpeg": "A kitchen.",
            "a fact or": "A fact.",
            "cliche": "A personal detail.",
            "factual": "Factual.",
            "real": "Real.",
            "": "No.",
        }
        return 200, {"choices": [{"message": {"content": next(text for cue, text in replies.items() if cue in asked)}}]}

    server.respond = respond
    with Memory(config=configure(**dict.fromkeys(("speech", "scenes", "text", "facts"), server.setting))) as memory:
        (report,) = memory.watch(chat, senses="speech,scenes,facts")
        assert report.error is None
        assert {hit.text for hit in memory.search("bees")} == {"I keep bees.", "A kitchen.", "Someone keeps bees."}
