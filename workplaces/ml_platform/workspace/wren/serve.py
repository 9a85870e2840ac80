"""Answers one chat message."""

from wren.model import Classifier
from wren.retrieve import best


def answer(model: Classifier, message: str) -> dict[str, str]:
    intent = model.predict(message)
    if intent == "safety_hazard":
        return {
            "intent": intent,
            "reply": "Please switch it off at the wall. I am fetching a colleague.",
        }
    return {"intent": intent, "reply": best(message)}
