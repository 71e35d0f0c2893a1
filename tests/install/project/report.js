/** Tells the test's server what `find` resolves to, or why it failed. */
export async function report(find) {
  const found = await find().catch((error) => ({ error: `${error}\n${error.stack}` }));
  await fetch("/report", { method: "POST", body: JSON.stringify(found) });
}
