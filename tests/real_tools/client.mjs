// The official TypeScript client. It prints where to sign in and reads where the browser came back to.
// After that, each line that it reads is a tool call, and each that it prints is the result.
import { createInterface } from "node:readline";
import { Client, StreamableHTTPClientTransport, UnauthorizedError } from "@modelcontextprotocol/client";

const lines = createInterface({ input: process.stdin })[Symbol.asyncIterator]();
const redirectUrl = "https://claude.ai/api/mcp/auth_callback"; // It is never visited.
const kept = {};
const authProvider = {
  redirectUrl,
  clientMetadata: { client_name: "TypeScript", redirect_uris: [redirectUrl] },
  clientInformation: () => kept.client,
  saveClientInformation: (client) => void (kept.client = client),
  tokens: () => kept.tokens,
  saveTokens: (tokens) => void (kept.tokens = tokens),
  codeVerifier: () => kept.verifier,
  saveCodeVerifier: (verifier) => void (kept.verifier = verifier),
  discoveryState: () => kept.discovery,
  saveDiscoveryState: (discovery) => void (kept.discovery = discovery),
  redirectToAuthorization: (url) => console.log(url.href),
};
const transport = () => new StreamableHTTPClientTransport(new URL(process.argv[2]), { authProvider });
const client = new Client({ name: "typescript", version: "0" });

const first = transport();
await client.connect(first).catch((error) => {
  if (!(error instanceof UnauthorizedError)) throw error;
});
await first.finishAuth(new URL((await lines.next()).value).searchParams);
await client.connect(transport());
await client.listTools(); // so that it checks each result against the tool's schema
for await (const line of lines) console.log(JSON.stringify(await client.callTool(JSON.parse(line))));
await client.close();
