import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;

/** Predicts and makes a site with Java's default client, which offers HTTP/2 on every request. */
public class Call {
    static final HttpClient CLIENT = HttpClient.newHttpClient();

    public static void main(String[] arguments) throws Exception {
        URI service = URI.create(arguments[0]);
        send(post(service.resolve("/predict/shear-strength"), "{\"moisture_content_pct\": 30}"));
        var site = send(post(service.resolve("/sites"), Files.readString(Path.of(arguments[1]))));
        String location = site.headers().firstValue("Location").orElseThrow();
        send(HttpRequest.newBuilder(service.resolve(location + "/parameters")).build());
    }

    static HttpRequest post(URI address, String json) {
        return HttpRequest.newBuilder(address)
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(json))
                .build();
    }

    static HttpResponse<String> send(HttpRequest request) throws Exception {
        var response = CLIENT.send(request, HttpResponse.BodyHandlers.ofString());
        if (response.statusCode() >= 300) throw new IllegalStateException(response.body());
        System.out.println(response.body());
        return response;
    }
}
