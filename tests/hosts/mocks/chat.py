"""The OpenAI Chat Completions API. Many hosts speak it, so each driver subclasses this to give its host's wording."""
import json

from hosts.mocks.base import MAIN, OTHER, SUBAGENT, SUBAGENT_MARK, SUMMARY, MockModel, strings


def said_by(request, *roles):
    """The text of each message from one of these roles, in order."""
    return ["\n".join(strings(message.get("content"))) for message in request.body.get("messages", [])
            if message["role"] in roles]


class ChatMock(MockModel):
    # Phrases that mark a request, looked for in the system messages and the last user message. Where wording is not
    # enough, override `lane`. A request that offers no tools needs no phrase to count as a side request.
    summary_requests = ()
    side_requests = ()  # Titles and the like.

    def lane(self, request):
        said = said_by(request, "user")
        if not request.path.endswith("/chat/completions") or not said:
            return OTHER
        instructions = "\n".join([*said_by(request, "system", "developer"), said[-1]])
        if any(phrase in instructions for phrase in self.summary_requests):
            return SUMMARY
        if not request.body.get("tools") or any(phrase in instructions for phrase in self.side_requests):
            return OTHER
        return SUBAGENT if any(SUBAGENT_MARK in text for text in said) else MAIN

    def encode(self, request, reply):
        calls = [{"id": f"call_{next(self.ids)}", "type": "function",
                  "function": {"name": name, "arguments": json.dumps(arguments)}} for name, arguments in reply.calls]
        message = {"role": "assistant", "content": reply.text or None}
        if calls:
            message["tool_calls"] = [{"index": index, **call} for index, call in enumerate(calls)]
        ending = {"index": 0, "finish_reason": "tool_calls" if calls else "stop"}
        usage = {"prompt_tokens": reply.input_tokens, "completion_tokens": 20, "total_tokens": reply.input_tokens + 20}
        head = {"id": f"chatcmpl-{next(self.ids)}", "created": 1, "model": request.body.get("model")}
        if not request.body.get("stream"):
            return head | {"object": "chat.completion", "choices": [ending | {"message": message}], "usage": usage}
        head["object"] = "chat.completion.chunk"
        return [(None, head | {"choices": [{"index": 0, "delta": message, "finish_reason": None}]}),
                (None, head | {"choices": [ending | {"delta": {}}], "usage": usage}),
                (None, "[DONE]")]
