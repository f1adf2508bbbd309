// A reporter for Node's own test runner, in Jest's form. The built-in JUnit one leaves out a test
// that has subtests, and before Node 24 the files.

export default async function* (events) {
  const files = new Map();
  const titles = [];
  const fileOf = (name) => {
    if (!files.has(name)) files.set(name, { name, status: "passed", message: "", assertionResults: [] });
    return files.get(name);
  };
  let top;
  for await (const { type, data } of events) {
    if (type === "test:stderr") fileOf(data.file).message += data.message;
    if (type === "test:start") {
      titles[data.nesting] = data.name;
      if (!data.nesting) top = data.file;
    }
    if (type !== "test:pass" && type !== "test:fail") continue;
    const file = fileOf(top ?? data.name);
    const error = data.details.error?.cause ?? data.details.error;
    const why = String(error?.stack ?? error?.message ?? error);
    const isFile = !data.nesting && file.name.endsWith(data.name) && (data.line ?? 1) === 1 && /\.\w+$/.test(data.name);
    if (isFile || data.details.type === "suite") {
      if (type === "test:fail" && !data.todo) Object.assign(file, { status: "failed", message: file.message + why });
      continue;
    }
    file.assertionResults.push({
      ancestorTitles: titles.slice(0, data.nesting),
      title: data.name,
      status: data.skip || data.todo ? "skipped" : type === "test:pass" ? "passed" : "failed",
      failureMessages: error ? [why] : [],
    });
  }
  yield JSON.stringify({ testResults: [...files.values()] });
}
