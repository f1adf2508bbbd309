from supervisor.cli.main import app

app(prog_name="coldframe")
