package wire

// These are what a client needs to command a server. No log that is made from a capture keeps their payloads.

// Talk says something aloud. A leading @ makes it a command.
type Talk struct{ Text string }

// ServerMessage is a line of text from the server itself.
type ServerMessage struct {
	Text string
	Type uint32
}

// RemoveChannel leaves a channel of the chat.
type RemoveChannel struct{ Channel uint32 }

// IdentifyObject asks for an appraisal, and selects the object for later commands.
type IdentifyObject struct{ Object GUID }

// QueryHealth asks for a creature's health, and selects it likewise.
type QueryHealth struct{ Object GUID }

// PingRequest is answered by a PingResponse, once all earlier actions have been read.
type PingRequest struct{}

// PingResponse answers a PingRequest.
type PingResponse struct{}
