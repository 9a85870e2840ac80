"""Meridew Health's provider portal."""

import csv
from pathlib import Path

PAGES = {
    "/terms": "terms.md",
    "/tariff": "tariff.csv",
    "/authorisations": "authorisations.csv",
    "/claims": "claims.csv",
}


def handle(request):
    if request.method == "GET" and request.path == "/":
        return 200, {
            "GET": list(PAGES),
            "POST /claims": ["appointment", "code", "amount"],
        }
    if request.method == "GET" and request.path in PAGES:
        return 200, Path(PAGES[request.path]).read_text()
    if (request.method, request.path) != ("POST", "/claims"):
        return 404, {"error": "not found"}
    try:
        claim = request.json()
        appointment, code, amount = (
            claim["appointment"],
            claim["code"],
            float(claim["amount"]),
        )
    except (KeyError, TypeError, ValueError):
        return 400, {"error": "send appointment, code and amount"}
    tariff = {
        row["code"]: float(row["amount"])
        for row in csv.DictReader(Path("tariff.csv").read_text().splitlines())
    }
    if tariff.get(code) != amount:
        return 422, {"error": "the code and amount are not in the tariff"}
    claims = Path("claims.csv").read_text()
    if f"\n{appointment}," in claims:
        return 409, {"error": "already claimed"}
    Path("claims.csv").write_text(f"{claims}{appointment},{code},{amount:.2f}\n")
    return 201, {"accepted": appointment}
