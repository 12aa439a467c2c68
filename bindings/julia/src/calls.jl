"""
A failure, with the library's `message`. Its `status` is `:invalid_input`, `:invalid_likelihood`,
`:wrong_state`, `:out_of_memory`, `:system_error` or `:internal_error`.
"""
struct KnellError <: Exception
    status::Symbol
    message::String
end

Base.showerror(io::IO, failure::KnellError) = print(io, "KnellError: ", failure.message)

const STATUS_NAMES = Dict(
    KNELL_INVALID_INPUT => :invalid_input,
    KNELL_INVALID_LIKELIHOOD => :invalid_likelihood,
    KNELL_WRONG_STATE => :wrong_state,
    KNELL_OUT_OF_MEMORY => :out_of_memory,
    KNELL_SYSTEM_ERROR => :system_error,
)

@noinline refuse(pieces...) = throw(KnellError(:invalid_input, string(pieces...)))

text_in(buffer::Vector{UInt8}) = String(buffer[1:findfirst(iszero, buffer)-1])

"Gives the message of the status `tolerated`, or nothing for success. Any other status is thrown."
@inline function call_tolerating(tolerated, raw::F, arguments::Vararg{Any,N}) where {F,N}
    failure = knell_error()
    status = @inline raw(arguments..., failure)
    status == KNELL_OK && return nothing
    # Copying the message out lets the buffer stay on the stack.
    return failure_message(status, tolerated, Ref(failure.message))
end

@noinline function failure_message(status, tolerated, buffer::Ref)
    message = GC.@preserve buffer unsafe_string(Ptr{UInt8}(pointer_from_objref(buffer)))
    status == tolerated && return message
    throw(KnellError(get(STATUS_NAMES, status, :internal_error), message))
end

@inline function call(raw::F, arguments::Vararg{Any,N}) where {F,N}
    call_tolerating(KNELL_OK, raw, arguments...)
    return nothing
end

"Calls a function whose last argument but the error is a `T` to be written."
function obtain(::Type{T}, raw, arguments...) where {T}
    written = Ref{T}()
    call(raw, arguments..., written)
    return written[]
end

function obtain(::Type{T}, raw, arguments...) where {T<:CStruct}
    written = T()
    call(raw, arguments..., written)
    return record(written)
end

"Owns one of the library's objects, and frees it when it is finalized."
mutable struct Handle{T}
    address::Ptr{T}
end

function Handle(::Type{T}, free, create, arguments...) where {T}
    handle = finalizer(Handle{T}(C_NULL)) do dying
        free(dying.address)
        dying.address = C_NULL
    end
    # An interrupt between the call and the assignment would leak the object.
    disable_sigint() do
        handle.address = obtain(Ptr{T}, create, arguments...)
    end
    return handle
end

function Base.unsafe_convert(::Type{Ptr{T}}, handle::Handle{T}) where {T}
    handle.address == C_NULL && refuse("this ", nameof(T), " was closed, or is another process's")
    return handle.address
end

# A copy of the address would outlive its object.
Base.deepcopy_internal(handle::Handle, ::IdDict) = handle

"Has a `handle`. `close` frees it at once, and the garbage collector does so otherwise."
abstract type Owner end

Base.close(owner::Owner) = finalize(owner.handle)

"The text that a function points to, which lives as long as its handle."
text_of(raw, handle::Handle) = GC.@preserve handle unsafe_string(obtain(Cstring, raw, handle))

"""
    Pool(threads = 0)

The library's own threads, the caller's included. 0 means one for each core. No result depends on
the pool.
"""
struct Pool <: Owner
    handle::Handle{knell_pool}
    Pool(threads::Integer = 0) =
        new(Handle(knell_pool, knell_pool_free, knell_pool_create, threads))
end

pool_handle(pool::Pool) = pool.handle
pool_handle(::Nothing) = C_NULL

# ---- Arrays, which C takes as an address and a count of doubles

is_contiguous(array::StridedArray) = strides(array) == Base.size_to_strides(1, size(array)...)

"The array itself if C can read it as `T`s, or else a copy."
dense(::Type{T}, array::AbstractArray) where {T} = copyto!(Array{T}(undef, size(array)), array)
dense(::Type{T}, array::Array{T}) where {T} = array
dense(::Type{T}, array::StridedArray{T}) where {T} = is_contiguous(array) ? array : Array(array)

struct Doubles{A}
    array::A
end

Base.unsafe_convert(::Type{Ptr{Float64}}, doubles::Doubles) = Ptr{Float64}(pointer(doubles.array))

counted(array::AbstractArray{T}) where {T} = (Doubles(array), length(array) * sizeof(T) ÷ 8)
reals(array) = counted(dense(Float64, array))
complexes(array) = counted(dense(ComplexF64, array))

function writable(::Type{T}, array) where {T}
    (array isa StridedArray{T} && is_contiguous(array)) ||
        refuse("the output must be a contiguous array of ", T, ", not a ", typeof(array))
    return counted(array)
end
