"""mini-swe-agent with its own `mini.yaml`, in the peers' environment. It runs no command itself.

Its arguments are the server, the model and the task. It prints {"command"} and reads back
{"output", "returncode"}, and ends by printing {"tokens", "replies"}.
"""

import json
import os
import sys

host, sys.stdout = sys.stdout, sys.stderr


def main(url, name, task):
    os.environ |= {"MSWEA_COST_TRACKING": "ignore_errors", "LITELLM_LOCAL_MODEL_COST_MAP": "True"}
    import yaml
    from minisweagent import package_dir
    from minisweagent.agents.default import DefaultAgent
    from minisweagent.environments.local import LocalEnvironment
    from minisweagent.models.litellm_model import LitellmModel

    class InTheSandbox(LocalEnvironment):
        def execute(self, action, cwd="", *, timeout=None):
            print(json.dumps({"command": action.get("command", "")}), file=host, flush=True)
            output = json.loads(sys.stdin.readline()) | {"exception_info": ""}
            self._check_finished(output)
            return output

    config = yaml.safe_load((package_dir / "config/mini.yaml").read_text())
    config["model"]["model_kwargs"] |= {"api_base": url, "api_key": "none", "timeout": 900}
    model = LitellmModel(model_name=f"openai/{name}", **config["model"])
    templates = {key: text for key, text in config["agent"].items() if key.endswith("_template")}
    agent = DefaultAgent(model, InTheSandbox(), step_limit=90, **templates)
    agent.run(task)
    responses = (message.get("extra", {}).get("response") for message in agent.messages)
    tokens = sum(one["usage"]["total_tokens"] for one in responses if isinstance(one, dict))
    print(json.dumps({"tokens": tokens, "replies": agent.n_calls}), file=host, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
