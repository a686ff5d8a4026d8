import type { IncomingMessage, ServerResponse } from 'node:http';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler, McpServer, type Tool } from '@modelcontextprotocol/server';
import { PRODUCT_VERSION } from '../../common/product.ts';
import type { Reply } from '../agent.ts';
import type { ToolListing } from '../tools/listing.ts';

/** Answers one MCP request, and keeps no session. Arguments are left for the gateway to check, like every other agent's. */
export function serveMcp(
  tools: readonly ToolListing[],
  call: (tool: string, args: unknown) => Promise<Reply>,
  request: IncomingMessage,
  response: ServerResponse,
  body: unknown,
): Promise<void> {
  const handler = createMcpHandler(() => {
    const mcp = new McpServer(
      { name: 'marathon', version: PRODUCT_VERSION },
      { capabilities: { tools: { listChanged: false } } },
    );
    mcp.server.setRequestHandler('tools/list', () => ({
      tools: tools.map(({ kind, ...tool }) => ({ ...tool, annotations: { readOnlyHint: kind === 'look' } }) as Tool),
    }));
    mcp.server.setRequestHandler('tools/call', async ({ params }) => {
      const reply = await call(params.name, params.arguments);
      return { content: [{ type: 'text', text: JSON.stringify(reply) }], isError: !reply.ok };
    });
    return mcp;
  });
  return toNodeHandler(handler)(request, response, body);
}
