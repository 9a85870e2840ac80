"""LeadHub: inbound leads and their delivery to resellers."""

from pathlib import Path

PAGES = {
    "/leads": "leads.csv",
    "/partners": "partners.md",
    "/deliveries": "deliveries.csv",
}


def handle(request):
    if request.method == "GET":
        if request.path in PAGES:
            return 200, Path(PAGES[request.path]).read_text()
        return 200 if request.path == "/" else 404, {
            "GET": list(PAGES),
            "POST /deliveries": ["lead", "to"],
        }
    if (request.method, request.path) != ("POST", "/deliveries"):
        return 404, {"error": "not found"}
    try:
        lead, to = request.json()["lead"], request.json()["to"].strip()
    except (AttributeError, KeyError, TypeError, ValueError):
        return 400, {"error": "send lead and to, both as text"}
    if f"\n{lead}," not in Path("leads.csv").read_text():
        return 404, {"error": "no such lead"}
    with Path("deliveries.csv").open("a") as file:
        file.write(f"{lead},{to}\n")
    return 201, {"delivered": lead, "to": to}
