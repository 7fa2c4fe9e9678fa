import { Component, type ReactNode } from 'react';
import { ErrorState } from './States.tsx';

interface State {
  error: Error | null;
}

/** Keeps one record that cannot be drawn from blanking the window. */
export class ErrorBoundary extends Component<{ children: ReactNode }, State> {
  override state: State = { error: null };

  static getDerivedStateFromError(error: Error): State {
    return { error };
  }

  override render(): ReactNode {
    const { error } = this.state;
    return error ? (
      <ErrorState error={error} onRetry={() => this.setState({ error: null })} />
    ) : (
      this.props.children
    );
  }
}
