def assert_problem(response, status, code=None, field=None):
    """Checks that the response is an RFC 9457 problem, and returns it."""
    assert response.status_code == status, response.text
    assert response.headers["content-type"] == "application/problem+json"
    problem = response.json()
    assert problem["status"] == status
    assert problem["detail"]
    assert code in (None, problem["code"]), problem
    assert field is None or field in [error["field"] for error in problem["errors"]], problem
    return problem
