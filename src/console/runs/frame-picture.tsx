import './runs.css';
import { type FetchQueryOptions, keepPreviousData, useQuery } from '@tanstack/react-query';
import { type ReactNode, useEffect, useState } from 'react';
import { cache } from '../api/cache.js';
import type { FrameFragment } from '../api/generated.js';
import { call } from '../api/http.js';
import { Failed } from '../ui/states.js';

// By its hash and the session, as a signed link would expire while a run stays open.
const frameQuery = ({ blob }: FrameFragment): FetchQueryOptions<Blob> => ({
  queryKey: ['frame', blob],
  queryFn: async ({ signal }) => (await call(`/files/frames/${blob}`, { signal })).blob(),
  staleTime: 'static',
  gcTime: 30_000,
});

export function prefetchFrame(frame: FrameFragment): void {
  void cache.prefetchQuery(frameQuery(frame));
}

interface Marked {
  readonly label: string;
  readonly aim?: { x: number; y: number } | null;
}

interface PictureProps extends Marked {
  readonly size: { width: number; height: number };
  readonly source: string | undefined;
  readonly isStale?: boolean;
}

/** As large as fits its container. */
export function Picture({ size: { width, height }, source, label, aim, isStale }: PictureProps): ReactNode {
  return (
    <div className="picture" style={{ '--ratio': width / height } as object} aria-busy={isStale}>
      {source && <img src={source} alt={label} />}
      {aim && !isStale && (
        <span
          className="aim"
          role="img"
          aria-label={`Aimed at ${Math.round(aim.x)}, ${Math.round(aim.y)}`}
          style={{ left: `${(100 * aim.x) / width}%`, top: `${(100 * aim.y) / height}%` }}
        />
      )}
    </div>
  );
}

/** The last picture stays until the next has loaded, and carries no mark meanwhile. */
export function FramePicture({ frame, ...marked }: Marked & { frame: FrameFragment }): ReactNode {
  const { data, error, refetch, isPlaceholderData } = useQuery({
    ...frameQuery(frame),
    placeholderData: keepPreviousData,
  });
  const [source, setSource] = useState<string>();
  useEffect(() => {
    const address = data && URL.createObjectURL(data);
    setSource(address);
    return () => void (address && URL.revokeObjectURL(address));
  }, [data]);
  if (error) return <Failed error={error} retry={refetch} />;
  return <Picture size={frame} source={source} isStale={isPlaceholderData} {...marked} />;
}
