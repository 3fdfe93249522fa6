"""Talks to a host that runs as a server. Run as a program, this file is the client inside the host's namespace."""
import json
import subprocess
import sys
import urllib.error
import urllib.request


def post(driver, url, body, headers=None):
    """Sends the request, and returns a function that waits for its JSON answer."""
    client = driver.sandbox.spawn(*driver.network.prefix, sys.executable, __file__, url, json.dumps(body),
                                  json.dumps(headers or {}), stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                                  text=True)

    def answer():
        output, _ = client.communicate(timeout=240)
        assert client.returncode == 0, f"{url}: {output}\n{driver.log.read_text()[-4000:]}"
        return json.loads(output)

    return answer


def main(url, body, extra_headers):
    headers = {"Content-Type": "application/json"} | json.loads(extra_headers)
    try:
        with urllib.request.urlopen(urllib.request.Request(url, body.encode(), headers)) as response:
            print(response.read().decode())
    except urllib.error.HTTPError as error:
        sys.exit(f"{error}: {error.read().decode()}")


if __name__ == "__main__":
    main(*sys.argv[1:])
