/** The contracts between the video platform's services. Most of them meet only through topics. */
import type { AnswerOf, Context as BaseContext, InputOf } from '../../lib/context.js';

export type Plan = 'basic' | 'premium';

export interface Session {
  viewerId: string;
  plan: Plan;
  expiresMs: number;
}

export interface Upload {
  videoId: string;
  channelId: string;
  title: string;
}

export interface Rendition {
  height: number;
  kbps: number;
}

export interface Manifest {
  /** The best first. */
  renditions: Rendition[];
  segments: number;
}

export interface Video extends Partial<Upload> {
  status: 'processing' | 'live' | 'blocked';
  approved?: boolean;
  durationMs?: number;
}

export interface Cue {
  at: string;
  text: string;
}

export interface License {
  key: string;
  level: 'software' | 'hardware';
  issuer: string;
}

export interface Beat {
  sessionId: string;
  videoId: string;
  channelId: string;
  country: string;
  /** Players number their heartbeats, and may send one twice or late. */
  sequence: number;
  positionMs: number;
}

export interface Comment {
  commentId: string;
  threadId: string;
  author: string;
  text: string;
  /** Where in the video it was written. Absent for a comment on the whole. */
  atSeconds?: number;
}

export interface Notice {
  id: string;
  text: string;
}

export interface Follow {
  followerId: string;
  channelId: string;
  muted: boolean;
}

export interface Api {
  edge: {
    signIn: Api['identity']['signIn'];
    signOut: Api['identity']['signOut'];
    putChunk: Api['uploads']['putChunk'];
    completeUpload: Api['uploads']['complete'];
    studio(input: { videoId: string }): { video: Video; manifest: Manifest; thumbnails: number[]; cues: Cue[] };
    videoPage(input: { videoId: string }): { title?: string; status: Video['status']; length: string };
    rename: Api['library']['rename'];
    search(input: { text: string }): { videoIds: string[] };
    play: Api['playback']['start'];
    stop: Api['playback']['stop'];
    beat: Api['progress']['beat'];
    resume: Api['progress']['resume'];
    earnings(input: { videoId: string; channelId: string }): { views: number; watchedSeconds: number; cents: number };
    follow: Api['social']['follow'];
    unfollow: Api['social']['unfollow'];
    followers: Api['social']['followers'];
    home: Api['feeds']['home'];
    comment: Api['comments']['post'];
    thread: Api['comments']['thread'];
    inbox: Api['notifier']['inbox'];
  };
  identity: {
    signIn(input: { viewerId: string; deviceId: string }): { token: string; plan: Plan };
    whoIs(input: { token: string }): Session;
    signOut(input: { token: string }): object;
  };
  uploads: {
    putChunk(input: { videoId: string; index: number; data: string }): { bytes: number };
    complete(input: Upload & { chunks: number; checksum: number }): { bytes: number };
  };
  inspector: { onUploadCompleted(input: Topics['upload.completed']): object };
  transcoder: { onMediaInspected(input: Topics['media.inspected']): object };
  packager: {
    onRenditionEncoded(input: Topics['rendition.encoded']): object;
    manifest(input: { videoId: string; maxHeight?: number }): Manifest;
  };
  thumbnailer: {
    onMediaInspected(input: Topics['media.inspected']): object;
    strip(input: { videoId: string }): { atSeconds: number[] };
  };
  captioner: {
    onMediaInspected(input: Topics['media.inspected']): object;
    track(input: { videoId: string }): { cues: Cue[] };
  };
  moderator: {
    onUploadCompleted(input: Topics['upload.completed']): object;
    mask(input: { text: string }): { text: string };
  };
  library: {
    onVideoReviewed(input: Topics['video.reviewed']): object;
    onVideoPackaged(input: Topics['video.packaged']): object;
    get(input: { videoId: string }): Video;
    rename(input: Upload): object;
  };
  indexer: {
    onVideoPublished(input: Topics['video.published']): object;
    search(input: { text: string }): { videoIds: string[] };
  };
  feeds: {
    onVideoPublished(input: Topics['video.published']): object;
    home(input: { followerId: string }): { titles: string[] };
  };
  social: {
    follow(input: Follow): object;
    unfollow(input: { followerId: string; channelId: string }): object;
    followers(input: { channelId: string }): { follows: Follow[] };
  };
  playback: {
    start(input: { token: string; videoId: string; screen: string }): { manifest: Manifest; license: License };
    stop(input: { token: string; screen: string }): { screens: number };
  };
  license: { issue(input: { videoId: string; height: number }): License };
  progress: {
    beat(input: Beat): { positionMs: number };
    resume(input: { sessionId: string }): { positionMs: number };
  };
  counters: {
    onWatchTicked(input: Topics['watch.ticked']): object;
    stats(input: { videoId: string }): { views: number; watchedSeconds: number };
  };
  royalties: {
    onViewCounted(input: Topics['view.counted']): object;
    statement(input: { channelId: string }): { cents: number };
  };
  comments: {
    post(input: Comment): { text: string };
    thread(input: { threadId: string }): { comments: Comment[] };
  };
  notifier: {
    onCommentPosted(input: Topics['comment.posted']): object;
    onChannelFollowed(input: Topics['channel.followed']): object;
    inbox(input: { name: string }): { notices: string[] };
  };
}

export interface Topics {
  /** `media` stands for the file: its header's fields, as `name=value;name=value`. */
  'upload.completed': Upload & { media: string };
  'media.inspected': { videoId: string; height: number; durationMs: number; speech: string[] };
  'rendition.encoded': Rendition & { videoId: string; durationMs: number; of: number };
  'video.packaged': { videoId: string; durationMs: number };
  'video.reviewed': Upload & { approved: boolean };
  'video.published': Upload;
  'channel.followed': Follow;
  'comment.posted': Comment;
  'watch.ticked': Omit<Beat, 'positionMs'> & { fromMs: number; toMs: number };
  'view.counted': { sessionId: string; channelId: string; country: string };
}

export interface Tables {
  viewers: { plan: Plan };
  renditions: Rendition & { videoId: string };
  manifests: Manifest;
  strips: { atSeconds: number[] };
  tracks: { cues: Cue[] };
  terms: { severity: number };
  videos: Video;
  postings: { term: string; videoId: string };
  follows: Follow;
  ticks: { videoId: string };
  stats: { views?: number; watchedMs?: number };
  payout_rates: { milliCents: number };
  earnings: { channelId: string; milliCents: number };
  comments: Comment;
}

export type Context = BaseContext<Api, Tables, Topics>;

export type Route<Service extends keyof Api, Name extends keyof Api[Service]> = (
  ctx: Context,
  input: InputOf<Api[Service][Name]>,
) => Promise<AnswerOf<Api[Service][Name]>>;
