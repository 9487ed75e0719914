import pytest

from tests.server.running import serving

BODY = '{"text": "Go."}'


@pytest.mark.parametrize(
    ("host", "status"),
    [
        *((host, 200) for host in ("localhost", "LOCALHOST:80", "127.0.0.1:1", "[::1]:8001")),
        *((host, 403) for host in ("example.org", "localhost.example.org", "127.0.0.1.x:80", "")),
    ],
)
def test_on_loopback_only_a_loopback_host_is_answered(server, host, status):
    assert server.ask("/health", headers={"Host": host}).status == status


def test_elsewhere_any_host_is_answered(models):
    with serving(models, local_name=None) as server:
        assert server.ask("/health", headers={"Host": "example.org"}).status == 200


def test_other_origins_are_refused_by_default(server):
    same_origin = server.ask("/parse", BODY, {"Origin": f"http://127.0.0.1:{server.port}"})
    assert same_origin.status == 200 and "access-control-allow-origin" not in same_origin.headers
    for origin in ("https://example.org", "http://127.0.0.1:1", "null"):
        reply = server.ask("/process?data=", headers={"Origin": origin})
        assert reply.status == 403 and "--allow-origin" in reply.text


def test_a_named_origin_gets_cors_and_its_preflight_needs_no_token(models):
    origin = {"Origin": "https://example.org"}
    asking = {
        "Access-Control-Request-Method": "POST",
        "Access-Control-Request-Headers": "authorization,content-type",
    }
    with serving(models, origins=("https://example.org",), token="secret") as server:
        for reply in (
            server.ask("/parse", headers=origin | asking, method="OPTIONS"),
            server.ask("/parse", BODY, origin | {"Authorization": "Bearer secret"}),
        ):
            assert reply.status == 200
            assert reply.headers["access-control-allow-origin"] == "https://example.org"
        assert server.ask("/health", headers={"Origin": "https://example.com"}).status == 403


def test_a_token_guards_all_but_the_page_the_description_and_health(models):
    with serving(models, token="secret") as server:
        for path in ("/parse", "/process", "/models", "/page/trees"):
            for given in ("", "Bearer", "Bearer secre", "Bearer sécret", "Basic secret"):
                assert server.ask(path, BODY, {"Authorization": given}).status == 401
        assert server.ask("/parse", BODY, {"Authorization": "bearer secret"}).status == 200
        assert {server.ask(path).status for path in ("/", "/health", "/openapi.json")} == {200}
