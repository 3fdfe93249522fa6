// Written by repo-context-hooks: forwards OpenClaw's events to its programs.
import { Forwarder } from "../../setup/templates/forward.mjs";

/** @typedef {import("../../setup/templates/forward.mjs").Hook} Hook */
/** @typedef {import("../../setup/templates/forward.mjs").Fields} Fields */
/** @typedef {{ message?: unknown, messages?: unknown[], reason?: string }} Event */
/**
 * @typedef {object} Context Some events carry nothing but the key.
 * @property {string} [sessionKey]
 * @property {string} [sessionId]
 * @property {string} [agentId]
 * @property {string} [workspaceDir]
 * @property {string} [trigger]
 */
/** @typedef {{ sessionStartedAt?: number, spawnedBy?: string, spawnedCwd?: string }} Entry */
/**
 * @typedef {object} Api
 * @property {(name: string, handler: (event: Event, context: Context) => unknown) => void} on
 * @property {{ agents?: { defaults?: { cwd?: string }, entries?: Record<string, { cwd?: string }> } }} [config]
 * @property {{ agent?: { session?: { getSessionEntry?: (of: Context) => Entry | undefined } } }} [runtime]
 */
/**
 * @typedef {object} Session
 * @property {{ session_id: string, agent_id?: string, cwd?: string }} ids
 * @property {boolean} [unattended] This turn is a heartbeat or the like, not the user's work.
 * @property {Promise<string>} [brief] OpenClaw keeps no added text, so every turn needs it again.
 */

// Incognito sessions must leave no trace, and other people read the sessions of a chat channel.
const LEFT_ALONE = /:(incognito-|(group|channel|direct|dm|cron|hook):)/;
const UNATTENDED = ["heartbeat", "cron", "memory"];

// OpenClaw loads this file several times in one process.
const shared = /** @type {Record<symbol, { hooks: Forwarder, sessions: Map<string, Session> }>} */ (
  /** @type {unknown} */ (globalThis));
const { hooks, sessions } = (shared[Symbol.for("repo-context-hooks")] ??= {
  hooks: new Forwarder(),
  sessions: new Map(),
});

/**
 * @param {Api} api
 * @param {Context} context
 * @returns {Session | undefined}
 */
function open(api, { sessionKey = "", sessionId, agentId = "", workspaceDir }) {
  const known = sessions.get(sessionKey);
  if (known || !sessionId || LEFT_ALONE.test(sessionKey)) return known;
  const entry = api.runtime?.agent?.session?.getSessionEntry?.({ agentId, sessionKey });
  const agents = api.config?.agents;
  const cwd = entry?.spawnedCwd ?? agents?.entries?.[agentId]?.cwd ?? agents?.defaults?.cwd ?? workspaceDir;
  const parent = sessions.get(entry?.spawnedBy ?? "");
  if (!parent && sessionKey.includes(":subagent:")) return undefined;
  // A reset keeps the session's id, but not its starting time.
  const ids = parent
    ? { ...parent.ids, agent_id: sessionId }
    : { session_id: `${sessionId}/${entry?.sessionStartedAt ?? ""}`, cwd };
  return sessions.set(sessionKey, { ids }).get(sessionKey);
}

/**
 * @param {Hook} hook
 * @param {Session | undefined} session
 * @param {Fields} fields
 */
async function send(hook, session, fields) {
  const messages = session?.unattended ? [] : [...(fields.messages ?? [])];
  return session ? hooks.send(hook, () => ({ ...session.ids, ...fields, messages })) : "";
}

export default {
  id: "repo-context-hooks",

  /** @param {Api} api */
  register(api) {
    /** @param {Context} context */
    const known = ({ sessionKey = "" }) => sessions.get(sessionKey);

    api.on("before_prompt_build", async ({ messages }, context) => {
      const session = open(api, context);
      if (!session) return undefined;
      session.unattended = UNATTENDED.includes(context.trigger ?? "");
      if (!session.brief) {
        session.brief = send("session-start", session, { source: "startup" });
        // The session may be older than the plugin.
        if (!session.ids.agent_id) void send("stop", session, { messages, mid_turn: true });
      }
      const brief = await session.brief;
      return brief ? { appendSystemContext: brief } : undefined;
    });

    // This handler may not return a promise.
    api.on("before_message_write", ({ message }, context) => {
      const session = known(context);
      if (!session?.ids.agent_id) void send("stop", session, { messages: [message], mid_turn: true });
    });

    api.on("agent_end", async ({ messages }, context) => {
      await send("stop", known(context), { messages });
    });

    api.on("before_compaction", async (_event, context) => {
      await send("pre-compact", open(api, context), {});
    });

    api.on("after_compaction", (_event, context) => {
      const session = known(context);
      if (session) session.brief = send("session-start", session, { source: "compact" });
    });

    api.on("session_end", async ({ reason }, context) => {
      const session = known(context);
      if (reason === "compaction") return;
      sessions.delete(context.sessionKey ?? "");
      if (!session?.ids.agent_id) await send("session-end", session, {});
    });
  },
};
