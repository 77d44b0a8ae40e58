import os
import subprocess
import sys

from tests.interfaces.http.support import populate
from tests.serving import serving

# No schema can say that a person must be known, or that words must be a time.
CHECKS = "--checks", "all", "--exclude-checks", "positive_data_acceptance"


def test_every_operation_is_named_summed_up_and_secured(client):
    described = client.get("/openapi.json").json()
    operations = [operation for methods in described["paths"].values() for operation in methods.values()]
    assert len({operation["operationId"] for operation in operations}) == len(operations)
    assert all(" " in operation["summary"] and "401" in operation["responses"] for operation in operations)
    assert described["components"]["securitySchemes"][next(iter(described["security"][0]))]["scheme"] == "bearer"
    assert "HTTPValidationError" not in described["components"]["schemas"]


def test_schemathesis_finds_no_server_error(tmp_path):
    with serving(*populate(tmp_path)) as served:
        command = [sys.executable, "-m", "schemathesis.cli", "run", f"{served.url}/openapi.json", *CHECKS]
        command += ["--header", f"Authorization: Bearer {served.token}", "--phases", "examples,fuzzing", "--seed", "6"]
        command += ["--max-examples", os.environ.get("SEENIT_TEST_EXAMPLES", "5"), "--generation-database", "none"]
        ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    assert "passed" in ran.stdout
