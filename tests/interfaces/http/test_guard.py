import re

import httpx2
import pytest

from seenit.interfaces.http import asking, people, reading, writing
from tests.interfaces.http.support import posting, status_of


@pytest.fixture
def stranger(served):
    with httpx2.Client(base_url=served.url, trust_env=False) as client:
        yield client


def test_no_route_answers_without_the_token(served, stranger):
    described = stranger.get("/openapi.json").json()["paths"]
    routes = {(method.upper(), path) for path, methods in described.items() for method in methods}
    declared = [route for part in (asking, people, reading, writing) for route in part.router.routes]
    assert routes == {(method, f"/api{route.path}") for route in declared for method in route.methods}
    wrong = ("Bearer", f"Bearer {served.token}x", f"Bearer {served.token[:-1]}", served.token, "Bearer é".encode())
    for method, path in [*routes, ("GET", "/docs"), ("GET", "/redoc"), ("OPTIONS", "/api/search")]:
        for headers in ({}, *({"Authorization": each} for each in wrong)):
            url = re.sub(r"{\w+}", "1", path)
            refused = stranger.request(method, url, headers=headers, params={"token": served.token})
            assert (refused.status_code, refused.headers["www-authenticate"]) == (401, "Bearer"), (method, path)


def test_the_token_is_checked_before_a_body_arrives(served):
    for path in ("/api/uploads", "/api/remember"):
        with posting(served, path, b"", length=1000, token="wrong") as connection:
            assert status_of(connection) == 401


@pytest.mark.parametrize("path", ["%2e%2e/serve.py", "..%2f..%2fapi/people", "%00", "x" * 300])
def test_static_files_come_only_from_the_page(stranger, path):
    assert stranger.get(f"/static/{path}").status_code == 404


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:1", 200),
        ("[::1]:1", 200),
        ("seenit.TEST", 200),
        ("other.test", 403),
        ("localhost.other.test", 403),
        ("127.0.0.1.other.test", 403),
        ("other.test@localhost", 403),
        ("192.0.2.1", 403),
    ],
)
def test_only_the_names_of_the_server_are_answered(client, host, status):
    for path in ("/api/people", "/openapi.json"):
        assert client.get(path, headers={"Host": host}).status_code == status


def test_other_sites_are_refused(served):
    assert served.client.get("/api/people", headers={"Origin": served.url}).status_code == 200
    for origin in ("http://other.test", "null", "http://127.0.0.1:1", f"{served.url}.other.test"):
        for method in ("GET", "POST", "OPTIONS"):
            refused = served.client.request(method, "/api/people", headers={"Origin": origin})
            assert refused.status_code == 403
            assert "access-control-allow-origin" not in refused.headers


def test_data_and_refusals_are_never_cached_sniffed_or_framed(client, stranger):
    for response in (client.get("/api/people"), client.get("/api/search"), stranger.get("/api/people")):
        assert response.headers["cache-control"] == "no-store"
        assert response.headers["x-content-type-options"] == "nosniff"
        assert response.headers["referrer-policy"] == "no-referrer"
        assert "frame-ancestors 'none'" in response.headers["content-security-policy"]


def test_the_log_holds_neither_the_token_nor_what_was_asked(served):
    served.client.get("/api/search", params={"q": "marzipan"})
    served.client.post("/api/ask", json={"question": "marzipan?", "person": "marzipan"})
    log = served.log.read_text()
    assert "Serving" in log
    assert "marzipan" not in log
    assert served.token not in log


def test_the_page_needs_no_token(stranger):
    page = stranger.get("/")
    assert page.headers["content-type"].startswith("text/html")
    script = re.search(r'src="(.*?\.js)"', page.text)[1]
    assert stranger.get(script).headers["content-type"].startswith("text/javascript")
