"""The lead-scoring model, version 4."""

WEIGHTS = {"employees": 0.013, "sites": 2.75, "demo": 17.25, "visits": 0.85}


def handle(request):
    if request.path != "/score":
        return 200 if request.path == "/" else 404, {"GET /score": list(WEIGHTS)}
    try:
        score = 11.37 + sum(
            weight * float(request.query[name]) for name, weight in WEIGHTS.items()
        )
    except (KeyError, ValueError):
        return 400, {"error": "give a number for each of " + ", ".join(WEIGHTS)}
    return 200, {
        "score": round(score, 2),
        "band": "hot" if score >= 55 else "warm" if score >= 35 else "cool",
    }
